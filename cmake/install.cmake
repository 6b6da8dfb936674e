# A build folder is a package too: -Duenic_DIR=build.
set_target_properties(uenic PROPERTIES EXPORT_NAME program)
export(TARGETS uenic uenic_dpi NAMESPACE uenic:: FILE uenicTools.cmake)
set(data_folder "${PROJECT_SOURCE_DIR}")
configure_file(cmake/uenicConfig.cmake.in uenicConfig.cmake @ONLY)
configure_file(cmake/swap_rtl.cmake swap_rtl.cmake COPYONLY)
configure_file(cmake/source_lists.cmake source_lists.cmake COPYONLY)
