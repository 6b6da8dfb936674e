uenic_test(regress_test SOURCES command_test.cpp coverage_test.cpp jobs_test.cpp plan_test.cpp
                                stimulus_test.cpp
           LINK uenic_regress)
add_dependencies(regress_test uenic)

add_test(NAME "The smoke suite passes, with the same results on GNU parallel and on Slurm"
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/smoke_test.sh" $<TARGET_FILE:uenic>
                 "${PROJECT_SOURCE_DIR}/tools/with_slurm.sh")
add_test(NAME "mutate.py makes the stated mutants, and scores them"
         COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/mutate_test.py")
set_tests_properties("mutate.py makes the stated mutants, and scores them" PROPERTIES
                     ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tools;PYTHONDONTWRITEBYTECODE=1")
