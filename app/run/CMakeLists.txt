uenic_library(uenic_run
  SOURCES comparison.cpp comparison_files.cpp conditions.cpp congestion_log.cpp delivery_check.cpp flow_log.cpp
          host_capture.cpp hosts.cpp lookahead.cpp node.cpp patience.cpp progress.cpp result_files.cpp
          roce_hosts.cpp run.cpp run_report.cpp run_result.cpp run_text.cpp workload.cpp
          limits/blame.cpp limits/evidence.cpp limits/limit_meter.cpp limits/limits.cpp
          limits/limits_json.cpp limits/links.cpp limits/path_load.cpp limits/remedies.cpp
          limits/spurious_resends.cpp limits/wait_meter.cpp
  LINK uenic_capture uenic_control uenic_diagnose uenic_firmware_system uenic_fabric uenic_host
       uenic_perfetto uenic_report uenic_roce uenic_scenario)
