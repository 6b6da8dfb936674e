uenic_library(uenic_support SOURCES csv.cpp fingerprint.cpp huge_pages.cpp output_file.cpp
                                    shell_quote.cpp source_text.cpp text.cpp
              LINK fmt::fmt Boost::headers)
