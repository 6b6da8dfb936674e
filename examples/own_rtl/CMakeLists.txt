# Your own RTL as the device under test. See docs/guides/own-rtl.md.
cmake_minimum_required(VERSION 3.25)
project(own_rtl LANGUAGES NONE)

find_package(uenic REQUIRED)
enable_testing()

# A block of our own in place of ack_mask. The test `correct` runs the smoke suite on it.
uenic_swap_rtl(correct
  REPLACE ack_mask WITH my_ack_mask
  SOURCES rtl/my_ack_pkg.sv rtl/ring_rotate.sv rtl/my_ack_mask.sv
  INCLUDE_DIRS rtl/include
  DEFINES MY_SACK_BITS=64)

# The same with a faulty part. Its test passes if the suite finds the fault and shrinks it.
uenic_swap_rtl(faulty
  REPLACE ack_mask WITH my_ack_mask
  SOURCES rtl/my_ack_pkg.sv faulty/ring_rotate.sv rtl/my_ack_mask.sv
  INCLUDE_DIRS rtl/include
  DEFINES MY_SACK_BITS=64
  NO_TEST)
add_test(NAME faulty COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/expect_fault.sh"
                             $<TARGET_FILE:uenic::program> "${CMAKE_CURRENT_BINARY_DIR}/faulty")
