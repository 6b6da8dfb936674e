#include "tlm/nic/model_options.hpp"

#include "tlm/blocks/congestion/rate_blocks.hpp"

namespace uenic::nic {

ModelOptions model_options_of(const config::Settings& settings) {
  ModelOptions options{.framing = {settings.wire.header_bytes.value},
                       .uses_credit = controller_of(settings).uses_credit,
                       .has_wide_rates = has_wide_rates(settings)};
  if (const config::Automatic& latency_ns = settings.nic.latency_ns; !latency_ns.is_auto) {
    options.latency_ps = latency_ns.value * sim::kNanosecond;
  }
  if (auto* const maker = model::kRateBlocks.at(static_cast<std::size_t>(settings.cc.algorithm))) {
    options.blocks.rate_table = maker;
  }
  return options;
}

}  // namespace uenic::nic
