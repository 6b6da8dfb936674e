uenic_test(cpu_test
  SOURCES rig.cpp elf_file_test.cpp gdb_test.cpp rv32_core_test.cpp
  LINK uenic_elf)
add_dependencies(cpu_test uenic_rv32)
target_compile_definitions(cpu_test PRIVATE UENIC_BINARY_DIR="${PROJECT_BINARY_DIR}"
                                            UENIC_RV32_CC="${UENIC_RV32_CC}")
