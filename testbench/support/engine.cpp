#include "testbench/support/engine.hpp"

#include <fmt/core.h>

#include "tlm/config/input_error.hpp"
#include "tlm/config/text.hpp"

namespace uenic::testbench {

std::string_view name_of(Engine engine) {
  if (engine == Engine::kTlm) return "tlm";
  return engine == Engine::kRtl ? "rtl" : "cosim";
}

Engine parse_engine(std::string_view text, std::string_view what) {
  for (const Engine engine : {Engine::kTlm, Engine::kRtl, Engine::kCosim}) {
    if (lower_case(text) == name_of(engine)) return engine;
  }
  throw InputError(fmt::format("{}: {} is none of tlm, rtl and cosim.", what, in_quotes(text)));
}

}  // namespace uenic::testbench
