add_executable(uenic arguments.cpp bench_command.cpp check_command.cpp commands.cpp
                     compare_command.cpp compile_command.cpp control_commands.cpp
                     decode_command.cpp diagnose_command.cpp executor_options.cpp
                     firmware_options.cpp hardware_options.cpp main.cpp manual.cpp messages.cpp
                     print_table.cpp regress_command.cpp replay_command.cpp run_command.cpp
                     stress_command.cpp swap_command.cpp sweep_command.cpp synth_command.cpp)
target_link_libraries(uenic PRIVATE uenic_decode_engines uenic_run uenic_regress uenic_check
                                    uenic_jobs uenic_synth uenic_trace_text uenic_benchmark
                                    uenic_sweep Boost::program_options)
set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS UENIC_RELEASE="${PROJECT_VERSION}")
set_target_properties(uenic PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
uenic_target(uenic)
add_dependencies(uenic uenic_rv32)
add_executable(uenic::program ALIAS uenic)
set_target_properties(uenic PROPERTIES EXPORT_NAME program)
