add_library(uenic_verilated STATIC verilated_core.cpp)
uenic_verilate(uenic_verilated TOP uenic_top PREFIX Vuenic_top TRACE_FST ARGS --savable)
target_include_directories(uenic_verilated PUBLIC "${PROJECT_SOURCE_DIR}")
set_source_files_properties(verilated_core.cpp PROPERTIES COMPILE_OPTIONS "${UENIC_WARNINGS}")

uenic_library(uenic_rtl
  SOURCES commit_monitor.cpp flight_recorder.cpp host_ports.cpp input_ports.cpp
          receipt_monitor.cpp rtl_harness.cpp variants.cpp
  LINK uenic_verilated uenic_nic uenic_support fmt::fmt Boost::headers ${CMAKE_DL_LIBS})
# A variant's shared object takes Verilator's run-time library from the program.
target_link_options(uenic_rtl INTERFACE -rdynamic)

list(JOIN UENIC_VERILATOR_OPTIONS " " options)
set_property(SOURCE variants.cpp PROPERTY COMPILE_DEFINITIONS
  UENIC_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  UENIC_CXX="${CMAKE_CXX_COMPILER}"
  UENIC_VERILATOR="${VERILATOR_BIN}"
  UENIC_VERILATOR_ROOT="${VERILATOR_ROOT}"
  UENIC_VERILATOR_VERSION="${verilator_VERSION}"
  UENIC_VERILATOR_OPTIONS="${options}")
