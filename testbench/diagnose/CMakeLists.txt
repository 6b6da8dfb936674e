uenic_library(uenic_diagnose
  SOURCES counters_csv.cpp diagnosis.cpp diagnosis_text.cpp parallel_ports.cpp sheet_number.cpp
          symptoms.cpp
  LINK uenic_report uenic_support)
