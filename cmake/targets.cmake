set(UENIC_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror
                   -Wno-missing-field-initializers)

# Gives a target of our own code the project's include root and warnings.
function(uenic_target name)
  target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_compile_options(${name} PRIVATE ${UENIC_WARNINGS})
endfunction()

# uenic_library(NAME SOURCES file... [LINK target...])
function(uenic_library name)
  cmake_parse_arguments(arg "" "" "SOURCES;LINK" ${ARGN})
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC ${arg_LINK})
  uenic_target(${name})
endfunction()
