#include "app/diagnose/guesses.hpp"

#include <algorithm>
#include <array>

namespace uenic::app {
namespace {

constexpr double kManyPauseFrames = 50;

/// Its idle time, once it gets one pause frame for each so many packets.
double paused_by_frames(const PortSample& port, double packets_per_frame) {
  const double frames = port.pause_received * packets_per_frame;
  return (1 - port.utilization) * std::min(frames / std::max(port.tx_packets, 1.0), 1.0);
}

bool may_be_stuck(const PortSample& port) {
  return port.utilization < 0.1 && port.pause_received >= kManyPauseFrames;
}

void guess_at(PortSample& port, std::size_t column, unsigned guess, double most_packets) {
  const auto one_of = [guess](std::array<double, kGuessesPerColumn> values) {
    return values[guess];
  };
  const double packets = port.tx_packets;
  const double if_busy = port.utilization >= 0.5 ? packets : 0;
  const double pauses = packets / 20 + kManyPauseFrames;
  switch (column) {
    case kPeerColumn:
      port.peer = guess == 0                ? "host"
                  : guess == 1              ? "a switch"
                  : port.utilization >= 0.5 ? "a switch"
                                            : "host";
      break;
    case kSpeedColumn:
      port.speed_gbps = one_of({100, 100, port.utilization < 0.01 ? 1.0 : 100.0});
      break;
    case kUtilizationColumn:
      port.utilization =
          one_of({0.95 * packets / most_packets, 0.6 * packets / most_packets, 0.95});
      break;
    case kPacketsColumn:
      port.tx_packets = port.utilization * one_of({1e3, 1e5, 1e12});
      break;
    case kDropsColumn:
      port.drops = one_of({packets / 100, if_busy / 100, port.ecn_marks > 0 ? packets / 100 : 0});
      break;
    case kTrimsColumn:
      // A switch that trims does so in place of dropping or pausing.
      port.trims =
          port.drops == 0 && port.ecn_marks > 0 ? one_of({if_busy / 10, if_busy / 100, 0}) : 0;
      break;
    case kMarksColumn:
      port.ecn_marks = one_of({packets / 10, if_busy / 10, port.drops == 0 ? packets / 10 : 0});
      break;
    case kPauseSentColumn:
      port.pause_sent = one_of({pauses, port.is_edge() ? pauses : 0, kManyPauseFrames});
      break;
    case kPauseReceivedColumn:
      port.pause_received = port.paused_fraction > 0 || port.missing[kPausedColumn] ? pauses : 0;
      break;
    case kPausedColumn:
      // The packets of a port that is stuck now may be from long ago.
      port.paused_fraction =
          paused_by_frames(port, one_of({may_be_stuck(port) ? 1e18 : 1000, 10, 1}));
      break;
    default:
      port.max_queue_bytes = one_of({1e6, port.drops + port.ecn_marks, port.paused_fraction});
  }
}

}  // namespace

std::vector<PortSample> with_estimates(std::span<const PortSample> ports) {
  std::vector<PortSample> estimated(ports.begin(), ports.end());
  for (PortSample& port : estimated) {
    if (port.paused_fraction == 0 && port.pause_received >= kManyPauseFrames)
      port.missing.set(kPausedColumn);
    if (port.missing[kPacketsColumn]) {
      port.tx_packets = 1e7 * (port.missing[kUtilizationColumn] ? 1 : port.utilization);
    }
    if (port.missing[kPausedColumn]) port.paused_fraction = paused_by_frames(port, 100);
  }
  return estimated;
}

std::vector<PortSample> with_guess(std::vector<PortSample> estimated,
                                   std::bitset<kNumColumns> columns, unsigned guess) {
  const double most_packets =
      std::max(std::ranges::max_element(estimated, {}, &PortSample::tx_packets)->tx_packets, 1.0);
  for (PortSample& port : estimated) {
    for (std::size_t column = kPeerColumn; column < kNumColumns; ++column) {
      if (columns[column] && port.missing[column]) guess_at(port, column, guess, most_packets);
    }
  }
  return estimated;
}

}  // namespace uenic::app
