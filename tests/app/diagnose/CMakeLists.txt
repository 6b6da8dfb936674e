uenic_test(diagnose_test SOURCES diagnose_command_test.cpp diagnosis_test.cpp switch_tables_test.cpp
           LINK uenic_diagnose uenic_test_browser uenic_test_run)
add_dependencies(diagnose_test uenic)
