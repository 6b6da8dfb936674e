#pragma once

#include <memory>

#include "tlm/nic/model_options.hpp"
#include "tlm/nic/nic.hpp"
#include "tlm/nic/pipeline.hpp"

namespace uenic::nic {

/// What the parts of ModelNic share: the blocks, time, and the way to the NIC's outside.
class ModelCore : public Nic, public model::EventInterface {
 public:
  using Nic::admit;
  using Nic::clock;
  using Nic::host;
  using Nic::publish;
  using Nic::put_on_line;
  using Nic::reply_label;
  using Nic::show_interrupt;
  using Nic::unique_label;

  [[nodiscard]] const model::Hardware& hardware() const { return hardware_; }
  [[nodiscard]] const model::Config& config() const { return pipeline_.csr().config; }
  /// For a look that takes no time and changes nothing.
  [[nodiscard]] const model::Csr& registers() const { return pipeline_.csr(); }
  [[nodiscard]] Pipeline& pipeline() { return pipeline_; }
  [[nodiscard]] sim::Calendar& calendar() const { return calendar_; }

  [[nodiscard]] const std::optional<sim::Picos>& fixed_latency() const { return fixed_latency_; }
  [[nodiscard]] sim::Picos cycles(std::uint64_t count) const { return cycle_ * count; }
  [[nodiscard]] sim::Picos next_edge(sim::Picos time) const {
    return cycle_ == 1 ? time : (time + cycle_ - 1) / cycle_ * cycle_;
  }
  [[nodiscard]] sim::Picos last_edge(sim::Picos time) const { return time / cycle_ * cycle_; }

 protected:
  /// The derived class gets each event after the last block, through b_transport().
  ModelCore(const sc_core::sc_module_name& name, const model::Hardware& hardware,
            const sc_core::sc_time& cycle, sim::Calendar* calendar, const ModelOptions& options)
      : Nic(name),
        hardware_(hardware),
        fixed_latency_(options.latency_ps),
        cycle_(fixed_latency_ ? 1 : cycle.value()),
        own_calendar_(calendar != nullptr ? nullptr : std::make_unique<sim::Calendar>("calendar")),
        calendar_(calendar != nullptr ? *calendar : *own_calendar_),
        pipeline_("pipeline", hardware, sc_core::sc_time::from_value(cycle_),
                  {&clock(), &calendar_, this, options.has_wide_rates, options.blocks}) {}

 private:
  model::Hardware hardware_;
  std::optional<sim::Picos> fixed_latency_;
  sim::Picos cycle_;
  std::unique_ptr<sim::Calendar> own_calendar_;
  sim::Calendar& calendar_;
  Pipeline pipeline_;
};

}  // namespace uenic::nic
