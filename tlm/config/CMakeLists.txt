uenic_library(uenic_config SOURCES field.cpp quantity.cpp settings.cpp text.cpp LINK fmt::fmt)
