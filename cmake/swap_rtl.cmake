# uenic_swap_rtl(NAME REPLACE block... [WITH module...]
#                [SOURCES file...] [FILE_LISTS list...] [INCLUDE_DIRS folder...] [DEFINES name=value...]
#                [SUITE suite] [NO_TEST])
#
# Adds a target NAME that assembles the NIC, with your modules in place of those blocks, in the build
# folder's NAME/rtl, and a test NAME that runs a suite on it. docs/guides/own-rtl.md has the details.
function(uenic_swap_rtl name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_TEST" "SUITE"
                        "REPLACE;WITH;SOURCES;FILE_LISTS;INCLUDE_DIRS;DEFINES")
  set(call "uenic_swap_rtl(${name})")
  if(NOT TARGET uenic::program)
    message(FATAL_ERROR "${call} needs the uenic program. Build uenic with UENIC_BUILD_PROGRAM=ON.")
  elseif(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${call} does not expect '${arg_UNPARSED_ARGUMENTS}'. See docs/guides/own-rtl.md.")
  elseif(NOT arg_REPLACE OR NOT (arg_SOURCES OR arg_FILE_LISTS))
    message(FATAL_ERROR "${call} needs REPLACE, and SOURCES or FILE_LISTS.")
  endif()
  if(NOT arg_WITH)
    set(arg_WITH ${arg_REPLACE})
  endif()
  if(NOT arg_SUITE)
    set(arg_SUITE smoke)
  endif()

  set(words "")
  foreach(block module IN ZIP_LISTS arg_REPLACE arg_WITH)
    if("${block}" STREQUAL "" OR "${module}" STREQUAL "")
      message(FATAL_ERROR "${call} needs one module after WITH for each block after REPLACE.")
    endif()
    list(APPEND words --replace "${block}=${module}")
  endforeach()
  list(TRANSFORM arg_DEFINES PREPEND -D)
  list(TRANSFORM arg_INCLUDE_DIRS PREPEND -I)
  list(APPEND words ${arg_DEFINES} ${arg_INCLUDE_DIRS})
  foreach(file_list IN LISTS arg_FILE_LISTS)
    list(APPEND words -F "${file_list}")
  endforeach()

  # It runs in every build: only uenic knows all that the sources include, and with no change it
  # takes milliseconds.
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  add_custom_target(${name} ALL
    COMMAND uenic::program swap ${words} ${arg_SOURCES} --out "${folder}/rtl"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
  if(NOT arg_NO_TEST)
    add_test(NAME ${name} COMMAND uenic::program regress --suite ${arg_SUITE} --rtl "${folder}/rtl"
                                  --out "${folder}/regress")
  endif()
endfunction()
