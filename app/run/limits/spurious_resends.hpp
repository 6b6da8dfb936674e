#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <tuple>
#include <vector>

#include "tlm/sim/time.hpp"
#include "tlm/wire/descriptor.hpp"

namespace uenic::app {

/// Counts the resends that left while an earlier copy had been taken or was still on its way. It
/// remembers only the packets that are being recovered.
class SpuriousResends {
 public:
  /// Calls may come out of the order of their times, but none by more than `skew_ps` before the
  /// latest resend.
  explicit SpuriousResends(sim::Picos skew_ps) : skew_ps_(skew_ps) {}

  void on_resend(const wire::Label& label, sim::Picos time);
  /// A copy was lost, trimmed, or turned away by the receiver.
  void on_failure(const wire::Label& label, sim::Picos time) { note(label, time, Kind::kFailure); }
  void on_resend_taken(const wire::Label& label, sim::Picos time) {
    note(label, time, Kind::kTaken);
  }

  /// Call it once, at the end.
  [[nodiscard]] std::uint64_t finish();

 private:
  using Packet = std::tuple<std::uint32_t, std::uint64_t, bool>;  // flow, number, is_data
  enum class Kind : std::uint8_t { kFailure, kResend, kTaken };
  struct Event {
    sim::Picos time;
    Kind kind;
    std::uint32_t attempt;
    Packet packet;
  };

  void note(const wire::Label& label, sim::Picos time, Kind kind);
  void judge_before(sim::Picos time);

  sim::Picos skew_ps_;
  std::vector<Event> unjudged_;
  std::size_t left_over_ = 0;
  boost::unordered_flat_map<Packet, std::uint32_t> failed_copies_;
  std::uint64_t count_ = 0;
};

/// The same for go-back-N, whose receiver discards in silence. It takes packets in order, so the
/// copies before the one that it takes have failed, and those after it were not needed.
class SpuriousGoBacks {
 public:
  /// `taken_pkts` is how many the receiver has.
  void on_resend(const wire::Label& label, std::uint64_t taken_pkts);
  void on_taken(const wire::Label& label);

  [[nodiscard]] std::uint64_t count() const { return count_; }

 private:
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint64_t>, std::uint32_t> last_attempts_;
  std::uint64_t count_ = 0;
};

}  // namespace uenic::app
