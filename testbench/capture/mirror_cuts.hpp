#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "testbench/capture/capture_reader.hpp"

namespace uenic::testbench {

/// A mirror port may cut frames to one length, which the capture then takes for theirs. Such frames
/// end before their IP packet does, as damaged ones do, but no whole frame is longer. Only UET and
/// RoCEv2 count, since the capturing host's own traffic has not passed the mirror.
class MirrorCuts {
 public:
  /// Gives `frame` its true length if it is one. `recorded_bytes` includes any tunnel's headers.
  void restore(const wire::WireConfig& config, CapturedFrame& frame, std::size_t recorded_bytes);

  /// The rest of a sentence that starts with the capture's name; none if no frame was restored.
  [[nodiscard]] std::optional<std::string> warning() const;
  /// Whether later frames spoke against a mirror, so that the restored ones may be damaged.
  [[nodiscard]] bool is_in_doubt() const { return contradicting_frame_ != 0; }

 private:
  std::size_t longest_whole_bytes_ = 0;
  std::size_t cut_bytes_ = 0;
  std::uint64_t frames_ = 0;
  std::uint64_t first_frame_ = 0;
  std::uint64_t contradicting_frame_ = 0;
};

}  // namespace uenic::testbench
