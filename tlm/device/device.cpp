#include "uenic/device.hpp"

#include <stdexcept>

#include "tlm/blocks/hardware_limits.hpp"
#include "tlm/device/driver_port.hpp"
#include "tlm/device/embedded_firmware.hpp"
#include "tlm/device/frame_path.hpp"
#include "tlm/host/host_engine.hpp"

namespace uenic {
namespace {

constexpr unsigned kDriverAccessCycles = 2;
/// A READ's data may take this many RTT targets or half timeouts, which is several times what all
/// retries take.
constexpr sim::Picos kReadTimeoutTargets = 2048;

void require_within(const char* name, std::uint64_t value, std::uint64_t least,
                    std::uint64_t most) {
  if (value >= least && value <= most) return;
  throw std::invalid_argument(std::string(name) + " is " + std::to_string(value) +
                              "; keep it from " + std::to_string(least) + " to " +
                              std::to_string(most));
}

void require_either(const char* name, const std::string& value, const std::string& one,
                    const std::string& other) {
  if (value == one || value == other) return;
  throw std::invalid_argument(std::string(name) + " is '" + value + "'; make it " + one + " or " +
                              other);
}

model::Hardware checked_hardware(const DeviceConfig& config) {
  require_within("mac_address", config.mac_address, 0, 0xFFFF'FFFF'FFFF);
  require_within("line_rate_mbps", config.line_rate_mbps, 1, 2'000'000);
  require_within("mtu_bytes", config.mtu_bytes, 256, 16'383);
  require_within("clock_period_ps", config.clock_period_ps, 100, 100'000);
  require_within("rtt_target_ns", config.rtt_target_ns, 1, 1'000'000'000);
  require_within("timeout_ns", config.timeout_ns, 100, 1'000'000'000);
  require_either("preset", config.preset, "default", "standard");
  require_either("encapsulation", config.encapsulation, "udp", "ip");
  return model::require_legal({config.connections, config.window, config.pool_packets});
}

wire::IpAddress checked_address(const DeviceConfig& config) {
  if (const auto address = wire::IpAddress::parse(config.ip_address)) return *address;
  throw std::invalid_argument("ip_address is '" + config.ip_address +
                              "'; write it as in 10.0.0.1 or fd00::1");
}

host::HostConfig host_config_of(const DeviceConfig& config) {
  host::HostConfig host{config.connections, config.mtu_bytes};
  host.read_timeout =
      std::max(host.read_timeout, kReadTimeoutTargets *
                                      std::max(config.rtt_target_ns, config.timeout_ns / 2) *
                                      sim::kNanosecond);
  host.seed = config.seed;
  host.is_native = config.encapsulation == "ip";
  return host;
}

}  // namespace

struct Device::Parts {
  explicit Parts(const DeviceConfig& config)
      : address(checked_address(config)),
        hardware(checked_hardware(config)),
        nic("transport", hardware, sim::duration(config.clock_period_ps), &calendar),
        firmware("firmware", calendar, nic, config, address),
        engine("engine", calendar, nic, firmware, host_config_of(config)),
        frames("frames", calendar, nic, address),
        driver("driver_port", engine, nic.registers(), address.is_v6(),
               sim::duration(sim::Picos{kDriverAccessCycles} * config.clock_period_ps)) {
    firmware.on_failure = [this](std::uint16_t slot, host::Status status) {
      engine.fail(slot, status);
    };
    engine.memory().bind(frames.memory);
    engine.set_interrupt([this] {
      while (const std::optional<host::Completion> completion = engine.poll()) {
        frames.after_accesses([this, done = *completion] { driver.complete(done); });
      }
    });
  }

  wire::IpAddress address;
  model::Hardware hardware;
  sim::Calendar calendar{"calendar"};
  nic::ModelNic nic;
  device::EmbeddedFirmware firmware;
  host::HostEngine engine;
  device::FramePath frames;
  device::DriverPort driver;
};

Device::Device(const sc_core::sc_module_name& name, const DeviceConfig& config)
    : sc_module(name), parts_(std::make_unique<Parts>(config)) {
  registers.bind(parts_->driver.socket);
  rx.bind(parts_->frames.rx);
  parts_->frames.dma.bind(dma);
  parts_->frames.tx.bind(tx);
  parts_->driver.irq.bind(irq);
}

Device::~Device() = default;

}  // namespace uenic
