add_library(uenic_test_main OBJECT main.cpp)
target_link_libraries(uenic_test_main PUBLIC Catch2::Catch2 uenic_systemc)
target_compile_options(uenic_test_main PRIVATE -O0)
uenic_target(uenic_test_main)

uenic_library(uenic_test_support SOURCES files.cpp program.cpp LINK Catch2::Catch2 uenic_support)
target_compile_definitions(uenic_test_support PRIVATE UENIC_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                      UENIC_BINARY_DIR="${PROJECT_BINARY_DIR}")

add_library(uenic_test_run STATIC scenario_run.cpp)
target_link_libraries(uenic_test_run PUBLIC uenic_test_support Boost::json)
uenic_target(uenic_test_run)
