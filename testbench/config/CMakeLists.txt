uenic_library(uenic_config SOURCES engine.cpp field.cpp quantity.cpp settings.cpp LINK uenic_support)
