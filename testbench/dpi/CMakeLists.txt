# Shared, as simulators load DPI code. It exports the C functions only.
add_library(uenic_dpi SHARED predictor.cpp)
target_link_libraries(uenic_dpi PRIVATE uenic_compare uenic_nic)
target_link_options(uenic_dpi PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(uenic_dpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
uenic_public_target(uenic_dpi dpi)
