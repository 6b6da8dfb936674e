add_library(uenic_block_bench STATIC)
uenic_verilate(uenic_block_bench TOP block_bench PREFIX Vblock_bench
               SOURCES "${CMAKE_CURRENT_SOURCE_DIR}/block_bench.sv" ARGS -Wall -Wno-UNUSEDPARAM)

uenic_test(rtl_test SOURCES lockstep_test.cpp parser_and_wheel_test.cpp pipeline_blocks_test.cpp
                            port_timing_test.cpp
           LINK uenic_block_bench uenic_stress)
add_dependencies(rtl_test uenic)
