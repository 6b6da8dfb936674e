# The Debian package. Inside another project, packaging is that project's business.
if(NOT PROJECT_IS_TOP_LEVEL OR NOT UENIC_BUILD_PROGRAM)
  return()
endif()

set(UENIC_MAINTAINER "Unassigned <unassigned@uenic.invalid>" CACHE STRING "Of the Debian package")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "${UENIC_MAINTAINER}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "hardware model of an Ultra Ethernet NIC's transport")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A SystemC/TLM model, synthesizable SystemVerilog and firmware,
with a program that holds them equal, and that runs them on a lossy fabric or
on a packet capture.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# A variant of the RTL takes Verilator's run-time library from the program: the versions must agree.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "g++, parallel, verilator (>= ${verilator_VERSION}), verilator (<< ${verilator_VERSION}.1)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "cmake, libboost1.81-dev, libsystemc-dev, make, pkg-config, python3, yosys")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "gcc-riscv64-unknown-elf, gdb-multiarch, opensta, picolibc-riscv64-unknown-elf, qflow-tech-osu018")
include(CPack)
