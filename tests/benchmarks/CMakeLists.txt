# It counts cycles, not seconds, so it can be a test too.
add_test(NAME "The RTL takes a beat and an ACK every cycle, and 12 cycles to the new rate"
         COMMAND uenic bench)

set(quiet ${CMAKE_COMMAND} -E env SYSTEMC_DISABLE_COPYRIGHT_MESSAGE=1
          "UENIC_CACHE=${PROJECT_BINARY_DIR}/variants")
add_custom_target(bench USES_TERMINAL VERBATIM
  COMMAND ${quiet} $<TARGET_FILE:uenic> bench --set hw.data_width=256
  COMMAND ${quiet} $<TARGET_FILE:uenic> bench --set hw.data_width=512
  COMMAND ${quiet} $<TARGET_FILE:uenic> bench --set hw.data_width=1024
  COMMAND ${quiet} "${PROJECT_SOURCE_DIR}/tools/firmware_bench.py" $<TARGET_FILE:uenic>
  DEPENDS uenic)

add_custom_target(capture_bench USES_TERMINAL VERBATIM
  COMMAND ${quiet} "${CMAKE_CURRENT_SOURCE_DIR}/capture_bench.py" $<TARGET_FILE:uenic>
  DEPENDS uenic)

set(UENIC_HTSIM "" CACHE FILEPATH "htsim_uec, which the target htsim_bench times beside uenic")
add_custom_target(htsim_bench USES_TERMINAL VERBATIM COMMAND_EXPAND_LISTS
  COMMAND ${quiet} "${PROJECT_SOURCE_DIR}/tools/htsim_bench.py" $<TARGET_FILE:uenic>
          "$<$<BOOL:${UENIC_HTSIM}>:--htsim=${UENIC_HTSIM}>"
  DEPENDS uenic)

set(stress ${quiet} $<TARGET_FILE:uenic> stress --out "${PROJECT_BINARY_DIR}/stress")

set(synth "${PROJECT_SOURCE_DIR}/tools/synth.py")
add_custom_target(synth USES_TERMINAL VERBATIM
  COMMAND ${synth} check
  COMMAND ${synth} netlist "${PROJECT_BINARY_DIR}/netlist"
  COMMAND ${stress} --events 1e5 --rtl "${PROJECT_BINARY_DIR}/netlist"
  COMMAND ${stress} --events 2e4 --focus peers --rtl "${PROJECT_BINARY_DIR}/netlist"
  COMMAND ${quiet} $<TARGET_FILE:uenic> synth --set hw.window=128
  DEPENDS uenic)
