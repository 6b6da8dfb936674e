# Sets uenic_DATA_DIR, uenic_RTL_SOURCES and uenic_PREDICTOR_PACKAGE for all of the user's project.
# `root` is the checkout, or the installed folder that is laid out like it.
function(uenic_set_source_lists root)
  file(STRINGS "${root}/rtl/uenic.f" sources)
  list(TRANSFORM sources PREPEND "${root}/")
  set(uenic_DATA_DIR "${root}" CACHE INTERNAL "")
  set(uenic_RTL_SOURCES "${sources}" CACHE INTERNAL "")
  set(uenic_PREDICTOR_PACKAGE "${root}/testbench/dpi/uenic_predictor_pkg.sv" CACHE INTERNAL "")
endfunction()
