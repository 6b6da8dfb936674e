uenic_library(uenic_diagnose
  SOURCES counter_files.cpp counters_csv.cpp diagnosis.cpp diagnosis_text.cpp guesses.cpp
          parallel_ports.cpp sheet_number.cpp switch_tables.cpp symptoms.cpp
  LINK uenic_report uenic_support)
