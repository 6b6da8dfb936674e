uenic_library(uenic_config SOURCES quantity.cpp settings.cpp LINK uenic_support)
