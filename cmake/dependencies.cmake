find_package(PkgConfig REQUIRED)
pkg_check_modules(SYSTEMC REQUIRED IMPORTED_TARGET systemc)
pkg_check_modules(PCAP REQUIRED IMPORTED_TARGET libpcap)
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(Boost 1.81 REQUIRED COMPONENTS json program_options)
find_package(verilator REQUIRED)

# Debian's libsystemc is built as C++17, and refuses to link with C++20 unless told so.
add_library(uenic_systemc INTERFACE)
target_link_libraries(uenic_systemc INTERFACE PkgConfig::SYSTEMC)
target_compile_definitions(uenic_systemc INTERFACE SC_CPLUSPLUS=201703L)
