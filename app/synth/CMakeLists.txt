uenic_library(uenic_synth
  SOURCES design.cpp elaboration.cpp flow_choice.cpp flows.cpp gate_timing.cpp lut_paths.cpp
          netlist.cpp part.cpp synthesis.cpp synthesis_output.cpp tool_cache.cpp toolset.cpp
  LINK uenic_config uenic_jobs uenic_variants uenic_report Boost::json)
