#pragma once

#include <cstdint>
#include <initializer_list>

#include "tlm/sim/time.hpp"

namespace uenic::roce {

/// The defaults are those of DCQCN's paper (Zhu et al., SIGCOMM 2015), which is for 40 Gb/s. It
/// leaves the hyper step open; ten additive steps is the ratio of ConnectX NICs.
struct DcqcnConfig {
  static constexpr std::uint32_t kPublishedRateMbps = 40'000;

  double gain = 1.0 / 256;                                 ///< g
  sim::Picos cnp_interval_ps = 50 * sim::kMicrosecond;     ///< N
  sim::Picos alpha_period_ps = 55 * sim::kMicrosecond;     ///< K
  sim::Picos increase_period_ps = 55 * sim::kMicrosecond;  ///< T
  std::uint64_t increase_bytes = 10'000'000;               ///< B
  std::uint32_t fast_recovery_steps = 5;                   ///< F
  std::uint32_t additive_mbps = 40;
  std::uint32_t hyper_mbps = 400;
};

/// The paper's Kmin, Kmax and Pmax. At another rate, the same times on the line are the same
/// signal.
struct Marking {
  std::uint64_t min_bytes, max_bytes;
  double top_chance;
};
inline constexpr Marking kPublishedMarking{5'000, 200'000, 0.01};

/// The published set, with the two steps as the same shares of the line rate.
constexpr DcqcnConfig dcqcn_scaled_to(std::uint32_t line_rate_mbps) {
  DcqcnConfig config;
  for (std::uint32_t* step : {&config.additive_mbps, &config.hyper_mbps}) {
    *step = (*step * line_rate_mbps + DcqcnConfig::kPublishedRateMbps - 1) /
            DcqcnConfig::kPublishedRateMbps;
  }
  return config;
}

enum class Recovery : std::uint8_t {
  kGoBackN,
  kQpError,  ///< the tutorial's: any loss stops the queue pair until the application resets it
};

struct RecoveryConfig {
  Recovery mode = Recovery::kGoBackN;
  sim::Picos ack_timeout_ps = 4096 * sim::kNanosecond << 14;
  std::uint32_t retry_count = 7;
  sim::Picos reset_time_ps = 5000 * sim::kMicrosecond;
};

/// How a NIC classes its frames.
struct ClassConfig {
  std::uint8_t dscp = 26;  ///< of all but CNPs
  std::uint8_t cnp_dscp = 48;
  /// Whose pause stops the frames of `dscp`. A switch has a map of its own, which may differ.
  std::uint8_t priority = 3;
};

/// Holds what arrives while the host is stalled.
struct ReceiveBufferConfig {
  std::uint64_t bytes = 1'000'000;
  std::uint64_t xoff_bytes = ~std::uint64_t{0};  ///< above this the NIC pauses its switch
  std::uint16_t pause_quanta = 0xFFFF;
  sim::Picos reaction_ps = 0;  ///< as in fabric::PfcConfig
};

/// All NICs of a fabric have the same.
struct NicConfig {
  std::uint32_t line_rate_mbps = 400'000;
  std::uint32_t min_rate_mbps = 1000;
  std::uint32_t mtu_bytes = 4096;
  std::uint32_t ack_every_pkts = 4;
  sim::Picos latency_ps = 0;  ///< each frame but a pause takes effect so long after it arrives
  bool runs_dcqcn = true;
  DcqcnConfig dcqcn = dcqcn_scaled_to(line_rate_mbps);
  RecoveryConfig recovery;
  ClassConfig classes;
  ReceiveBufferConfig receive_buffer;
  bool sprays = false;     ///< each packet gets another UDP source port
  bool moves_data = true;  ///< otherwise memory is not touched, and payloads are zeros
  std::uint64_t seed = 1;
};

}  // namespace uenic::roce
