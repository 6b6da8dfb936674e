# A build folder is a package too: -Duenic_DIR=build.
set_target_properties(uenic PROPERTIES EXPORT_NAME program)
export(TARGETS uenic NAMESPACE uenic:: FILE uenicTargets.cmake)
configure_file(cmake/uenicConfig.cmake uenicConfig.cmake COPYONLY)
configure_file(cmake/swap_rtl.cmake swap_rtl.cmake COPYONLY)
