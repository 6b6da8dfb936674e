uenic_library(uenic_cpu_native SOURCES native_core.cpp platform.cpp LINK uenic_firmware uenic_nic)
if(NOT UENIC_BUILD_PROGRAM)
  return()
endif()

uenic_library(uenic_cpu_rv32
  SOURCES csrs.cpp firmware_image.cpp gdb_link.cpp gdb_server.cpp hart.cpp profile.cpp rv32_core.cpp
  LINK uenic_sim fmt::fmt ${CMAKE_DL_LIBS})

# Unicorn is GPL-2, so only this links it, and nothing links this.
if(UENIC_HAS_UNICORN)
  add_library(uenic_unicorn MODULE unicorn_simulator.cpp)
  target_link_libraries(uenic_unicorn PRIVATE PkgConfig::UNICORN)
  set_target_properties(uenic_unicorn PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  uenic_target(uenic_unicorn)
else()
  file(REMOVE "${PROJECT_BINARY_DIR}/libuenic_unicorn.so")
endif()
