#include "uenic/device.hpp"

#include <stdexcept>

#include "tlm/config/embedded.hpp"
#include "tlm/config/setup.hpp"
#include "tlm/config/text.hpp"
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

/// The members of DeviceConfig that stand for one setting each.
config::Settings settings_in_members(const DeviceConfig& device) {
  config::Settings settings;
  const auto apply = [&](const char* member, const auto& value, const std::string& assignment) {
    try {
      config::apply_setting(settings, assignment);
    } catch (const InputError& error) {
      throw std::invalid_argument(concat(member, " is ", value, ", which gives ", error.what()));
    }
  };
  const auto copy = [&](const char* member, const auto& value, const char* key) {
    apply(member, value, concat(key, '=', value));
  };
  apply("line_rate_mbps", device.line_rate_mbps,
        concat("nic.line_rate=", device.line_rate_mbps, "Mbps"));
  apply("clock_period_ps", device.clock_period_ps,
        "nic.clock=" + config::format_clock_period_ps(std::max(device.clock_period_ps, 1U)));
  copy("mtu_bytes", device.mtu_bytes, "nic.mtu");
  copy("rtt_target_ns", device.rtt_target_ns, "cc.rtt_target");
  copy("connections", device.connections, "hw.connections");
  copy("window", device.window, "hw.window");
  copy("pool_packets", device.pool_packets, "hw.packet_pool");
  copy("encapsulation", device.encapsulation, "wire.encapsulation");
  copy("timeout_ns", device.timeout_ns, "retransmit.timeout");
  settings.retransmit.timeout_is_auto = true;  // with that as its least
  return settings;
}

config::Settings settings_of(const DeviceConfig& device) {
  std::vector<std::string> assignments{"preset=" + device.preset};
  if (device.crc) assignments.push_back(concat("wire.crc=", *device.crc));
  assignments.insert(assignments.end(), device.settings.begin(), device.settings.end());
  const config::Settings settings = config::embedded(settings_in_members(device), assignments);
  if (settings.nic.mtu_bytes > wire::kMaxSesLength) {
    throw std::invalid_argument(concat("the MTU is ", settings.nic.mtu_bytes,
                                       "; the SES length field holds at most ",
                                       wire::kMaxSesLength));
  }
  return settings;
}

nic::ModelOptions options_of(const config::Settings& settings, model::Replacements blocks) {
  nic::ModelOptions options = nic::model_options_of(settings);
  if (!blocks.rate_table) blocks.rate_table = options.blocks.rate_table;  // the controller's
  options.blocks = std::move(blocks);
  return options;
}

std::uint64_t checked_mac(const DeviceConfig& device) {
  if (device.mac_address >> 48 == 0) return device.mac_address;
  throw std::invalid_argument(
      concat("mac_address is ", device.mac_address, "; keep it to 48 bits"));
}

wire::IpAddress checked_address(const DeviceConfig& config) {
  if (const auto address = wire::IpAddress::parse(config.ip_address)) return *address;
  throw std::invalid_argument("ip_address is '" + config.ip_address +
                              "'; write it as in 10.0.0.1 or fd00::1");
}

host::HostConfig host_config_of(const config::Settings& settings, std::uint64_t seed) {
  host::HostConfig host{settings.hw.connections, settings.nic.mtu_bytes};
  const std::uint32_t wait_ns =
      std::max(settings.cc.rtt_target_ns, settings.retransmit.timeout_ns / 2);
  host.read_timeout = std::max(host.read_timeout, kReadTimeoutTargets * wait_ns * sim::kNanosecond);
  host.seed = seed;
  host.is_native = is_native(settings);
  host.syn_lifetime = settings.ack.linger_ns.value * sim::kNanosecond;
  return host;
}

}  // namespace

struct Device::Parts {
  explicit Parts(const DeviceConfig& config)
      : address(checked_address(config)),
        settings(settings_of(config)),
        nic("transport", hardware_of(settings), sim::duration(settings.nic.clock_period_ps),
            &calendar, options_of(settings, config.blocks)),
        firmware("firmware", calendar, nic, settings, checked_mac(config), address),
        engine("engine", calendar, nic, firmware, host_config_of(settings, config.seed)),
        frames("frames", calendar, nic, address),
        driver("driver_port", engine, nic.registers(), address.is_v6(),
               sim::duration(sim::Picos{kDriverAccessCycles} * settings.nic.clock_period_ps)) {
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
  config::Settings settings;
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
