#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "testbench/capture/capture_reader.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::testbench {

/// How often something odd happened, and first in which frame.
struct Oddity {
  void add(std::uint64_t frame) {
    if (count++ == 0) first_frame = frame;
  }
  /// Adds a line about the capture `name`, if it happened at all.
  void warn(std::vector<std::string>& warnings, const std::string& name, const std::string& what,
            const std::string& remedy = "") const;

  std::uint64_t count = 0;
  std::uint64_t first_frame = 0;
};

/// Notices what the way of capturing did to the frames, so that a message can name it.
class CaptureSurvey {
 public:
  explicit CaptureSurvey(const wire::WireConfig& config) : config_(config) {}

  void add(const CapturedFrame& frame, const wire::ParsedFrame& parsed);

  /// Sentences on what a capture with no UET frame holds instead, and the setting for that.
  [[nodiscard]] std::string why_no_uet() const;

  /// Whether some frames were not unwrapped, and so may hold UET that nobody saw.
  [[nodiscard]] bool has_wrapped_frames() const { return wrapped_.count != 0; }

  /// Of those, of copied frames, and of times that go back.
  [[nodiscard]] std::vector<std::string> warnings(const std::string& name) const;

 private:
  struct Recent {
    std::int64_t time_ns = 0;
    wire::IpAddress src;
    wire::IpAddress dst;
    wire::Pds pds;
    wire::Ses ses;
  };
  /// An IP protocol, and with UDP its destination port.
  using Service = std::pair<std::uint8_t, std::uint16_t>;
  struct Tally {
    std::uint64_t frames = 0;
    std::uint64_t as_uet = 0;  ///< those that would be read, were this UET's port or number

    /// Half of all random bytes pass for a PDS header.
    [[nodiscard]] bool may_be_uet() const { return 10 * as_uet >= 9 * frames; }
  };

  void add_other(const CapturedFrame& frame);
  void add_wrapped(const CapturedFrame& frame, std::string_view wrapping);

  wire::WireConfig config_;
  std::map<Service, Tally> services_;                   // before the first UET frame
  std::map<std::uint16_t, std::uint64_t> ether_types_;  // likewise, of frames with no such service
  std::optional<std::int64_t> latest_ns_;               // of UET frames
  std::array<std::optional<Recent>, 4> recent_;
  std::size_t next_recent_ = 0;
  Oddity copies_;
  Oddity wrapped_;
  std::string first_wrapping_;
  Oddity back_in_time_;
};

}  // namespace uenic::testbench
