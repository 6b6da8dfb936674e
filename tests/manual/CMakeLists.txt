set(python ${CMAKE_COMMAND} -E env PYTHONDONTWRITEBYTECODE=1 "PYTHONPATH=${PROJECT_SOURCE_DIR}/tools"
           "UENIC_CACHE=${PROJECT_BINARY_DIR}/variants" python3)
set(check ${python} "${PROJECT_SOURCE_DIR}/tools/check_manual.py" $<TARGET_FILE:uenic>)

add_test(NAME "The manual's links hold, and its quick commands and those of --help work"
         COMMAND ${check})
add_test(NAME "The manual's check finds planted faults, and every command has an example"
         COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/check_manual_test.py" $<TARGET_FILE:uenic>)
add_custom_target(check_manual USES_TERMINAL VERBATIM COMMAND ${check} --long DEPENDS uenic)
add_test(NAME "The results page is what the stored figures give"
         COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/results_test.py")
