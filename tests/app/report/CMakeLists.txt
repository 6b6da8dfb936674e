uenic_library(uenic_test_browser SOURCES browser.cpp report_check.cpp
  LINK uenic_test_support Boost::json)
target_compile_options(uenic_test_browser PRIVATE -O0)

uenic_test(report_test SOURCES page_test.cpp plots_test.cpp report_test.cpp
  LINK uenic_report uenic_test_browser)
