find_file(UENIC_CHART_JS chart.min.js PATHS /usr/share /usr/local/share
          PATH_SUFFIXES javascript/chart.js nodejs/chart.js/dist NO_CMAKE_FIND_ROOT_PATH
          DOC "chart.min.js of Chart.js 3, which every report embeds")
if(NOT EXISTS "${UENIC_CHART_JS}")
  message(FATAL_ERROR "Chart.js 3 is missing: install libjs-chart.js, or set UENIC_CHART_JS")
endif()

# Joins the files into `variable`, and configures again when one of them changes.
function(uenic_read_page_files variable)
  set(joined "")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" text)
    string(APPEND joined "${text}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(${variable} "${joined}" PARENT_SCOPE)
endfunction()

# Writes the source that defines what page_frame.hpp declares. This happens while configuring,
# because tools/lint reads that source without building.
function(uenic_embed_page source)
  uenic_read_page_files(CHART_JS "${UENIC_CHART_JS}")
  if(NOT CHART_JS MATCHES "Chart\\.js v3\\.")
    message(FATAL_ERROR "${UENIC_CHART_JS} is not Chart.js 3 with its licence notice: "
                        "set UENIC_CHART_JS to a file that is")
  endif()
  string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" CHART_JS "${CHART_JS}")

  uenic_read_page_files(STYLE page/report.css)
  uenic_read_page_files(SCRIPT page/format.js page/dom.js page/pens.js page/plot.js page/series.js
                        page/panel.js page/timeline.js page/distribution.js page/table.js
                        page/chart.js page/main.js)
  uenic_read_page_files(frame page/frame.html)
  string(CONFIGURE "${frame}" PAGE @ONLY)
  configure_file(page_frame.cpp.in "${source}" @ONLY)
endfunction()
