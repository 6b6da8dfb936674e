find_package(Catch2 2 REQUIRED)
include(Catch)

add_subdirectory(support)

# uenic_test(NAME SOURCES file... [LINK target...]): each test case runs in a process of its own,
# because SystemC elaborates only once.
function(uenic_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE uenic_test_main uenic_test_support ${arg_LINK})
  target_compile_options(${name} PRIVATE -O0)  # Catch2's macros are slow to optimise
  uenic_target(${name})
  catch_discover_tests(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
endfunction()

add_subdirectory(wire)
add_subdirectory(capture)
add_subdirectory(trace_text)
add_subdirectory(decode)
add_subdirectory(config)
add_subdirectory(scenario)
add_subdirectory(report)
add_subdirectory(fabric)
add_subdirectory(nic)
add_subdirectory(firmware)
add_subdirectory(cpu)
add_subdirectory(control)
add_subdirectory(host)
add_subdirectory(cli)
add_subdirectory(run)
add_subdirectory(rtl)
add_subdirectory(system)
add_subdirectory(bench)
