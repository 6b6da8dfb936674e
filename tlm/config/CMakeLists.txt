uenic_library(uenic_config
  SOURCES declared_settings.cpp embedded.cpp field.cpp quantity.cpp settings.cpp setup.cpp text.cpp
  LINK uenic_firmware uenic_wire)
