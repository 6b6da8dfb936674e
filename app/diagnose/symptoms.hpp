#pragma once

#include <map>
#include <span>
#include <string>

#include "app/diagnose/port_sample.hpp"

namespace uenic::app {

/// What one port's counters mean beside those of the others. All thresholds of the diagnosis are in
/// here, and docs/guides/diagnose.md gives the reasons.
class Symptoms {
 public:
  /// `ports` must outlive this.
  explicit Symptoms(std::span<const PortSample> ports);

  [[nodiscard]] bool drops_unmarked(const PortSample& port) const;
  [[nodiscard]] bool drops_despite_marks(const PortSample& port) const;
  /// Sustained pauses that no bottleneck accounts for.
  [[nodiscard]] bool is_in_storm(const PortSample& port) const;
  /// A bottleneck that pauses or trims, because marks do not hold its traffic back.
  [[nodiscard]] bool is_overrun(const PortSample& port) const;
  [[nodiscard]] bool is_hot(const PortSample& port, const PortSample& spare) const;
  [[nodiscard]] static bool could_relieve(const PortSample& spare, const PortSample& hot);

 private:
  struct Switch {
    const PortSample* deepest = nullptr;
    double most_packets = 0;  ///< of one port
    double pauses_sent = 0;
    bool has_marks = false;
    double untimed_pauses = 0;  ///< frames sent to peers that have no rows
    bool holds_back = false;    ///< it keeps a neighbour paused
    bool is_backed_up = false;  ///< by a bottleneck of its own or further on
  };

  void trace_back_pressure(std::span<const PortSample> ports);
  [[nodiscard]] const Switch& switch_of(const PortSample& port) const;
  /// The switch whose buffer is behind the port's paused time, in lower case; empty for a host.
  [[nodiscard]] std::string pauser_of(const PortSample& port) const;
  [[nodiscard]] bool floods_with_pauses(const PortSample& port) const;
  [[nodiscard]] bool is_marking(const PortSample& port) const;
  [[nodiscard]] bool is_bottleneck(const PortSample& port) const;
  [[nodiscard]] bool causes_pauses(const PortSample& port) const;

  std::map<std::string, Switch> switches_;  ///< by name in lower case
  double packets_ = 0;
  bool has_marks_ = false;
  bool has_marks_upstream_ = false;
  double deepest_marked_bytes_ = 0;
};

}  // namespace uenic::app
