add_subdirectory(wire)
add_subdirectory(sim)
add_subdirectory(nic)
add_subdirectory(fabric)
