#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "tlm/nic/port_observer.hpp"
#include "tlm/wire/pause.hpp"

namespace uenic::nic {

/// The rules of the MAC's buffer, in which frames wait for a datapath that is slower than the line.
class ReceiveBuffer {
 public:
  static constexpr std::uint32_t kBytes = 256 * 1024;

  /// The frames that wait, and how long the NIC needs for them.
  struct Backlog {
    std::uint64_t bytes = 0;
    sim::Picos work_ps = 0;
  };

  /// With `pauses`, it stops its switch when it is half full, and has the headroom to lose nothing.
  ReceiveBuffer(PortObserver& observer, std::uint32_t line_rate_mbps, bool pauses)
      : observer_(observer), line_rate_mbps_(line_rate_mbps), pauses_(pauses) {}

  [[nodiscard]] PortObserver& observer() const { return observer_; }

  /// False if the frame is lost.
  bool admit(const wire::Descriptor& frame, const Backlog& backlog, sim::Picos time) {
    const std::uint64_t bytes = backlog.bytes + frame.frame_bytes;
    if (bytes > kBytes && !pauses_) {
      // The link has counted a corrupted frame already.
      if (!frame.bad_fcs) observer_.on_receive_overflow(frame, time);
      return false;
    }
    if (bytes > peak_bytes_)
      observer_.on_receive_peak(peak_bytes_ = static_cast<std::uint32_t>(bytes));
    return true;
  }

  /// The pause that an arrival calls for. It runs out by itself, when the backlog is down to the
  /// threshold, and arrivals renew it once half of it is over.
  std::optional<wire::Pause> pause_for(const wire::Descriptor& frame, const Backlog& backlog,
                                       sim::Picos time) {
    if (!pauses_ || backlog.bytes <= kPauseBytes || time < renew_at_ ||
        frame.headers.ip.dscp >= wire::kDscpControl) {
      return std::nullopt;
    }
    const sim::Picos quantum_ps = sim::line_time(wire::kQuantumBytes, line_rate_mbps_);
    const sim::Picos wanted_ps = backlog.work_ps * (backlog.bytes - kPauseBytes) / backlog.bytes;
    const auto quanta =
        static_cast<std::uint16_t>(std::min<sim::Picos>(wanted_ps / quantum_ps + 1, 0xFFFF));
    renew_at_ = time + quanta * quantum_ps / 2;
    const unsigned priority = wire::priority_of(frame.headers.ip.dscp);
    wire::Pause pause{.enabled = wire::priority_bit(priority)};
    pause.quanta[priority] = quanta;
    return pause;
  }

 private:
  static constexpr std::uint32_t kPauseBytes = kBytes / 2;

  PortObserver& observer_;
  std::uint32_t line_rate_mbps_;
  bool pauses_;
  std::uint32_t peak_bytes_ = 0;
  sim::Picos renew_at_ = 0;
};

}  // namespace uenic::nic
