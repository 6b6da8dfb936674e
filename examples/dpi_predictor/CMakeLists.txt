# A SystemVerilog testbench with the model as its predictor. See docs/guides/own-rtl.md.
cmake_minimum_required(VERSION 3.25)
project(dpi_predictor LANGUAGES CXX)

find_package(uenic REQUIRED COMPONENTS dpi)
find_package(verilator REQUIRED)
enable_testing()

add_executable(testbench main.cpp)
target_link_libraries(testbench PRIVATE uenic::dpi)
set_target_properties(testbench PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
verilate(testbench TOP_MODULE testbench PREFIX Vtestbench VERILATOR_ARGS -Wall
         SOURCES ${uenic_RTL_SOURCES} ${uenic_PREDICTOR_PACKAGE} stimulus.sv scoreboard.sv testbench.sv)

add_test(NAME correct COMMAND testbench)
add_test(NAME fault_in_sending COMMAND testbench +stuck_rtt_bit)
add_test(NAME fault_in_receiving COMMAND testbench +stuck_sack_bit)
set_tests_properties(fault_in_sending PROPERTIES PASS_REGULAR_EXPRESSION "cflag_extractor: rtt_ns")
set_tests_properties(fault_in_receiving PROPERTIES PASS_REGULAR_EXPRESSION "ack_generator: sack_bitmap")
