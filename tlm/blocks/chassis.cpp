#include "uenic/model/chassis.hpp"

#include <stdexcept>

#include "firmware/connections.h"
#include "tlm/blocks/clock.hpp"
#include "tlm/config/embedded.hpp"
#include "tlm/config/setup.hpp"

namespace uenic::model {

struct Chassis::Parts {
  Parts(Chassis& chassis, const config::Settings& chosen)
      : settings(chosen),
        context{config::hardware_of(settings), csr.config,
                sim::duration(settings.nic.clock_period_ps), &clock, &calendar},
        bus{&chassis,
            [](void* self, std::uint32_t address) {
              return static_cast<Chassis*>(self)->parts_->csr.read(address).value_or(0);
            },
            [](void* self, std::uint32_t address, std::uint32_t data) {
              static_cast<Chassis*>(self)->write({address, data});
            }},
        lookup_entries(std::size_t{4} * context.hardware.lookup_rows()),
        connections{&bus, context.hardware.lookup_rows(), lookup_entries.data()} {}

  config::Settings settings;
  Csr csr;
  Clock clock;
  sim::Calendar calendar{"calendar"};
  BlockContext context;
  uenic_bus bus;
  std::vector<std::uint32_t> lookup_entries;
  uenic_connections connections;
};

Chassis::Chassis(const sc_core::sc_module_name& name, const std::vector<std::string>& settings)
    : sc_module(name), parts_(std::make_unique<Parts>(*this, config::embedded({}, settings))) {}

Chassis::~Chassis() = default;

const BlockContext& Chassis::context() const { return parts_->context; }

void Chassis::start_of_simulation() {
  parts_->clock.start();
  const uenic_config boot = config::firmware_config_of(parts_->settings);
  uenic_boot(&parts_->bus, &boot);
}

void Chassis::b_transport(Txn& txn, sc_core::sc_time& delay) {
  txn.ev.now_ns = static_cast<std::uint32_t>(parts_->clock.advance(sim::time_after(delay)));
  out->b_transport(txn, delay);
}

Txn Chassis::issue(const Event& event) {
  Txn txn{.ev = event};
  sc_core::sc_time delay;
  b_transport(txn, delay);
  return txn;
}

Txn Chassis::write(const Write& write) {
  if (!Csr::writable(write.address)) {
    throw std::invalid_argument("no register at " + std::to_string(write.address) +
                                " can be written; see docs/reference/registers.md");
  }
  parts_->csr.write(write.address, write.data);
  if (config::has_wide_rates(parts_->settings)) keep_whole_rate(write, parts_->csr.config);
  return issue(event_of(write, parts_->csr.config));
}

void Chassis::open(std::uint16_t slot, std::uint16_t pdcid, std::uint32_t start_psn) {
  if (slot >= parts_->context.hardware.connections) {
    throw std::invalid_argument("there is no slot " + std::to_string(slot) +
                                "; take a lower one, or raise hw.connections");
  }
  if (!uenic_open(&parts_->connections, pdcid, slot, start_psn, 0)) {
    throw std::invalid_argument("the look-up tables have no room for the id " +
                                std::to_string(pdcid) + "; take another");
  }
}

}  // namespace uenic::model
