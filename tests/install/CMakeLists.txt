uenic_test(install_test SOURCES install_test.cpp)
add_dependencies(install_test uenic_installable)
target_compile_definitions(install_test PRIVATE UENIC_BINARY_DIR="${PROJECT_BINARY_DIR}")
