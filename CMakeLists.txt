cmake_minimum_required(VERSION 3.25)
project(uenic VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# No NDEBUG: a release build keeps every check.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_C_FLAGS_RELEASE "-O2")

# Nearly all of a file's compile time goes on the libraries' headers, so a target is one unit.
option(CMAKE_UNITY_BUILD "Compile each target's sources as one unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

option(UENIC_BUILD_TESTS "Build the tests and benchmarks" ON)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/sanitizers.cmake)
include(cmake/targets.cmake)
include(cmake/verilate.cmake)

add_subdirectory(tlm)
add_subdirectory(firmware)
add_subdirectory(testbench)
include(cmake/install.cmake)
if(UENIC_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
