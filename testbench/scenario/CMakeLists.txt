uenic_library(uenic_scenario
              SOURCES cables.cpp cm_file.cpp document.cpp entry.cpp fabric_keys.cpp
                      faults.cpp fit.cpp fit_hardware.cpp flows.cpp frame_sizes.cpp generators.cpp
                      line_rate_defaults.cpp names.cpp parameters.cpp path_times.cpp patterns.cpp
                      pfc_keys.cpp roce_keys.cpp scenario.cpp schedule.cpp
                      topo_file.cpp topology_plan.cpp triggers.cpp warnings.cpp word_file.cpp
              LINK uenic_config uenic_ethtool uenic_topology)
target_link_libraries(uenic_scenario PRIVATE tomlplusplus::tomlplusplus)
