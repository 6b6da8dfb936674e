# Only the build type Fuzz can link it. In the others it is there for clang-tidy.
add_executable(uenic_fuzz EXCLUDE_FROM_ALL binary_targets.cpp entry.cpp firmware_targets.cpp
                                           regression_targets.cpp target.cpp text_targets.cpp)
target_link_libraries(uenic_fuzz PRIVATE uenic_check uenic_control uenic_decode uenic_diagnose
                                         uenic_elf uenic_trace_text Boost::json)
# The libraries of these parsers bring in the Verilated RTL, which would double the build.
if(CMAKE_BUILD_TYPE STREQUAL Fuzz)
  set(parsers app/regress/plan.cpp app/replay/expected_events.cpp app/sweep/plan.cpp
              app/sweep/sweep_file.cpp app/synth/flow_choice.cpp testbench/rtl/file_list.cpp
              testbench/stress/stimulus.cpp)
  list(TRANSFORM parsers PREPEND "${PROJECT_SOURCE_DIR}/")
  target_sources(uenic_fuzz PRIVATE ${parsers})
  set_source_files_properties(${parsers} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
target_compile_definitions(uenic_fuzz PRIVATE UENIC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_options(uenic_fuzz PRIVATE -fsanitize=fuzzer)
set_target_properties(uenic_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
uenic_target(uenic_fuzz)
add_dependencies(uenic_fuzz uenic_rv32)
