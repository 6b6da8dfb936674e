add_library(uenic_model STATIC device.cpp driver_port.cpp embedded_firmware.cpp frame_path.cpp)
# The public headers need no more than SystemC, Boost's headers and C++17.
target_link_libraries(uenic_model PUBLIC uenic_systemc Boost::headers
                                  PRIVATE uenic_cpu_native uenic_host)
target_compile_features(uenic_model INTERFACE cxx_std_17)
uenic_public_target(uenic_model model)
