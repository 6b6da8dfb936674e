set(prove "${PROJECT_SOURCE_DIR}/tools/prove.py")
add_test(NAME "The quick proofs hold" COMMAND "${prove}" --quick)
add_test(NAME "The quick proofs catch their planted faults" COMMAND "${prove}" --quick --planted)
add_test(NAME "prove.py passes nothing that it has not proved"
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/verdicts_test.sh" "${PROJECT_SOURCE_DIR}")
set_directory_properties(PROPERTIES LABELS formal)
