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

add_subdirectory(tlm)
add_subdirectory(firmware)
add_subdirectory(testbench)
add_subdirectory(rtl)
add_subdirectory(app)
add_subdirectory(examples)
add_subdirectory(install)
add_subdirectory(manual)
add_subdirectory(benchmarks)
add_subdirectory(fuzz)
