# The build types Sanitize and Fuzz compile our own code with ASan, UBSan and libstdc++'s bounds
# checks. Verilator's output is compiled as in a release: instrumented, it takes minutes.
if(CMAKE_BUILD_TYPE MATCHES "^(Sanitize|Fuzz)$")
  set(CMAKE_CXX_FLAGS_SANITIZE "${CMAKE_CXX_FLAGS_RELEASE}")
  set(UENIC_SANITIZERS -fsanitize=address,undefined,float-cast-overflow)
  # GCC's flow warnings are unreliable in instrumented code.
  set(UENIC_INSTRUMENTATION ${UENIC_SANITIZERS} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
                            -Og -g1 -fno-omit-frame-pointer -w)
  add_link_options(${UENIC_SANITIZERS})
endif()
if(CMAKE_BUILD_TYPE STREQUAL Fuzz)
  list(APPEND UENIC_INSTRUMENTATION -fsanitize=fuzzer-no-link)
endif()
# ASan does not know the stacks of SystemC's threads. An exception there leaves its marks behind, and
# the next call is taken for an error.
if(CMAKE_BUILD_TYPE STREQUAL Sanitize AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND UENIC_INSTRUMENTATION --param=asan-stack=0)
endif()
