include("${CMAKE_CURRENT_LIST_DIR}/uenicTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/swap_rtl.cmake")
