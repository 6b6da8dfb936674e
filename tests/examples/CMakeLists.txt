# Each example is built as a project of its own, and runs its own tests.
foreach(example dpi_predictor own_rtl)
  add_test(NAME "The example ${example} builds and passes"
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run_example.sh" "${PROJECT_SOURCE_DIR}/examples/${example}"
                   "-Duenic_DIR=${PROJECT_BINARY_DIR}")
endforeach()
