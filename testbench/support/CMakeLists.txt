uenic_library(uenic_support SOURCES output_file.cpp shell_quote.cpp text.cpp LINK fmt::fmt)
