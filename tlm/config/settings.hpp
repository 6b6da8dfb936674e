#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tlm/config/field.hpp"

namespace uenic::config {

enum class Transport : std::uint8_t { kUet, kRoce };
/// The first three are the firmware's; the others are in the model only.
enum class Algorithm : std::uint8_t { kNone, kUec, kNscc, kRccc, kNsccAndRccc, kDcqcn };
enum class LoadBalancing : std::uint8_t { kEcmp, kSpray, kReps };
enum class Carrier : std::uint8_t { kUdp, kIp };

/// What `--set KEY=VALUE` can change in a NIC. A key is its member's name without the unit.
struct Settings {
  static constexpr std::uint32_t kMaxRateMbps = 8'000'000;
  /// What the RTL's rates hold. Only a scenario's model goes beyond it.
  static constexpr std::uint32_t kMaxRtlRateMbps = 2'000'000;
  static constexpr std::uint32_t kMaxIncreaseMbps = 65'535;
  static constexpr std::uint32_t kMaxConnections = 16'384;
  static constexpr std::uint32_t kMaxWindow = 2048;
  static constexpr std::uint32_t kMaxPacketPool = 131'072;
  static constexpr std::uint32_t kMaxNsccTimeNs = 1'000'000;
  static constexpr std::uint32_t kMaxWaitNs = 16'000'000;  ///< for a probe or for reordering
  static constexpr std::uint32_t kMaxLingerNs = 500'000'000;

  Transport transport = Transport::kUet;

  struct Nic {
    std::uint32_t line_rate_mbps = 400'000;
    std::uint32_t mtu_bytes = 4096;
    std::uint32_t clock_period_ps = 1000;  ///< Set as a frequency, by `nic.clock`.
    Automatic latency_ns;  ///< if given, all that a frame spends in a model NIC that sends it
  } nic;

  /// Parameters of the RTL.
  struct Hardware {
    std::uint32_t connections = 1024;
    std::uint32_t window = 256;
    std::uint32_t data_width = 512;
    std::uint32_t packet_pool = 8192;
    std::uint32_t rate_stages = 1;
  } hw;

  struct CongestionControl {
    Algorithm algorithm = Algorithm::kUec;
    std::uint32_t rtt_target_ns = 5000;
    bool rtt_target_is_auto = false;  ///< then each connection's follows from its path
    double decrease_factor = 2;
    std::uint32_t min_rate_mbps = 10;
    std::uint32_t weight_cflag = 1;
    std::uint32_t weight_rtt = 3;
    std::uint32_t weight_npm = 2;
    std::uint32_t increase_mbps = 4000;
    bool limit_step = true;                  ///< steps and cuts shrink with the rate
    std::uint32_t npm_low_bytes = 42'000;    ///< a reported queue above this is a signal,
    std::uint32_t npm_high_bytes = 168'000;  ///< and above this the strongest
    std::uint32_t npm_max_age_ns = 4000;
    Automatic base_rtt_ns{12'000};
    Automatic target_delay_ns{12'000};

    [[nodiscard]] bool uses_nscc() const {
      return algorithm == Algorithm::kNscc || algorithm == Algorithm::kNsccAndRccc;
    }
    [[nodiscard]] bool uses_credit() const {
      return algorithm == Algorithm::kRccc || algorithm == Algorithm::kNsccAndRccc;
    }
  } cc;

  struct Spray {
    LoadBalancing mode = LoadBalancing::kEcmp;  ///< Set by a scenario's `fabric.load_balancing`.
    std::uint32_t entropies = 256;
    Automatic freeze_ns;
  } spray;

  struct Retransmit {
    std::uint32_t timeout_ns = 10'000;
    bool timeout_is_auto = false;  ///< then it is at least twice the RTT
    bool spread = true;            ///< an automatic timeout only
    std::uint32_t tick_ns = 1000;
    std::uint32_t max_retries = 7;
    double backoff = 2;
    bool fast = true;
    bool by_firmware = false;
    Automatic probe_ns;  ///< 0 for no probes
    Automatic reorder_min_ns;
    Automatic reorder_max_ns;  ///< 0 for the reorder window of a single path
  } retransmit;

  struct Firmware {
    std::uint32_t clock_period_ps = 1000;  ///< Of the RV32 core; set by `firmware.clock`.
  } firmware;

  /// The receiving side.
  struct Ack {
    std::uint32_t every_pkts = 4;
    std::uint32_t flush_ns = 500;
    bool on_mark = false;
    bool on_syn = true;       ///< rather than only on the SYN that opens a connection
    bool mid_stream = false;  ///< any request opens a connection, not only a SYN
    Automatic linger_ns{200'000};
  } ack;

  struct Wire {
    std::uint32_t udp_port = 4793;
    std::uint32_t npm_port = 49'793;
    bool extension = true;
    std::uint32_t ip_protocol = 253;
    bool crc = false;
    Carrier encapsulation = Carrier::kUdp;  ///< of the connections that the NIC opens
    Automatic header_bytes;  ///< if given, all that a frame takes of a line beyond its payload

    [[nodiscard]] bool is_native() const { return encapsulation == Carrier::kIp; }
  } wire;

  /// The bandwidth-delay product.
  [[nodiscard]] std::uint64_t bdp_bytes() const {
    return std::uint64_t{cc.base_rtt_ns.value} * nic.line_rate_mbps / 8000;
  }
  [[nodiscard]] bool uses_roce() const { return transport == Transport::kRoce; }
  /// A request has one field for either a credit target or the extension's timestamp.
  [[nodiscard]] bool uses_extension() const { return wire.extension && !cc.uses_credit(); }
};

/// The timer wheel needs 8 cycles for a tick.
constexpr std::uint32_t shortest_tick_ns(std::uint32_t clock_period_ps) {
  return (8 * clock_period_ps + 999) / 1000;
}

/// What `preset=standard` stands for. The keys of the fabric count in a scenario only.
inline constexpr auto kStandardPreset =
    std::to_array<std::string_view>({"cc.algorithm=nscc", "wire.extension=false", "wire.crc=true",
                                     "fabric.load_balancing=reps", "fabric.trim=true"});
[[nodiscard]] Field preset_field(bool& is_standard);

/// Applies each `KEY=VALUE`, but a preset first, so that the other keys override it.
void apply_settings(Settings& settings, std::span<const std::string> assignments);
/// Applies one `KEY=VALUE`. Throws InputError for a bad key or value, and then changes nothing.
void apply_setting(Settings& settings, std::string_view assignment);

/// For a NIC on its own: throws InputError if two keys contradict each other, or if one needs a
/// scenario. Call it after the last apply_setting().
void validate(const Settings& settings);

/// The part of validate() that holds in a scenario too. Throws Contradiction.
void refuse_contradictions(const Settings& settings);

[[nodiscard]] std::vector<Field> fields_of(Settings& s);

/// Every key with its value. Applying them all to any Settings makes it equal to this one.
[[nodiscard]] std::vector<SettingText> list_settings(const Settings& settings);

/// Those that differ from their defaults, each as KEY=VALUE.
[[nodiscard]] std::vector<std::string> changed_settings(const Settings& settings);

}  // namespace uenic::config
