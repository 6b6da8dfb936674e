set(UENIC_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers)
# Another compiler's new warning must not stop a project that only uses this one.
if(PROJECT_IS_TOP_LEVEL)
  list(APPEND UENIC_WARNINGS -Werror)
endif()

# Gives a target of our own code the project's include roots and warnings.
function(uenic_target name)
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>"
                                            "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_compile_options(${name} PRIVATE ${UENIC_WARNINGS})
  target_compile_options(${name} BEFORE PRIVATE ${UENIC_INSTRUMENTATION})
endfunction()

# uenic_library(NAME SOURCES file... [LINK target...])
function(uenic_library name)
  cmake_parse_arguments(arg "" "" "SOURCES;LINK" ${ARGN})
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC ${arg_LINK})
  uenic_target(${name})
endfunction()

# One that users link as uenic::PUBLIC_NAME. They see include/, and not the rest of the tree.
function(uenic_public_target name public_name)
  add_library(uenic::${public_name} ALIAS ${name})
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${public_name})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}"
                                     PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                            "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_compile_options(${name} PRIVATE ${UENIC_WARNINGS})
  target_compile_options(${name} BEFORE PRIVATE ${UENIC_INSTRUMENTATION})
  target_link_options(${name} INTERFACE ${UENIC_SANITIZERS})
endfunction()
