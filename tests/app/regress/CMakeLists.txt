uenic_test(regress_test SOURCES command_test.cpp coverage_test.cpp jobs_test.cpp plan_test.cpp
                                stimulus_test.cpp
           LINK uenic_regress)
add_dependencies(regress_test uenic)

add_test(NAME "The smoke suite passes"
         COMMAND uenic regress --jobs 1 --out "${PROJECT_BINARY_DIR}/smoke")
add_test(NAME "mutate.py makes the stated mutants, and scores them"
         COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/mutate_test.py")
set_tests_properties("mutate.py makes the stated mutants, and scores them" PROPERTIES
                     ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tools;PYTHONDONTWRITEBYTECODE=1")
