#pragma once

#include <cstdint>
#include <deque>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "app/replay/target_ids.hpp"
#include "testbench/capture/capture_reader.hpp"
#include "testbench/capture/capture_survey.hpp"
#include "testbench/rtl/input_ports.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::app {

/// A packet that takes a PSN: a reliable request, or one of four control packets.
bool takes_psn(const wire::ParsedFrame& frame);

struct ReplayFrame {
  std::uint64_t number = 0;
  std::uint64_t time_ns = 0;  ///< from the capture's first frame; it never goes back
  wire::ParsedFrame parsed;   ///< without its payload
  bool is_received = false;   ///< otherwise the NIC sent it, and it takes a PSN
  testbench::OwnedFrame received;
};

/// The frames of a capture that concern one NIC. Every failure is an InputError.
class FrameSource {
 public:
  /// Without `nic`, the NIC is the sender of the first request. This reads up to the first frame
  /// that concerns it, and fails if there is none.
  FrameSource(const std::string& path, std::optional<wire::IpAddress> nic,
              const wire::WireConfig& config);

  std::optional<ReplayFrame> next();
  /// The id that the captured NIC gave the connection of the SYN that next() has just returned. It
  /// reads ahead for the ACK that shows it, up to 64 MB of frames.
  std::optional<std::uint16_t> target_id_of(const ReplayFrame& syn);

  [[nodiscard]] const std::string& name() const { return reader_.name(); }
  [[nodiscard]] const wire::IpAddress& nic() const { return nic_.value(); }
  /// Of the capture's first frame, from 1970.
  [[nodiscard]] std::int64_t first_time_ns() const { return first_time_ns_; }
  [[nodiscard]] std::uint64_t frames_read() const {
    return held_.empty() ? frames_read_ : held_.front().number - 1;
  }
  [[nodiscard]] bool has_only_microseconds() const { return only_microseconds_; }
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  std::optional<ReplayFrame> read_ip_frame();
  void read_until_sender();
  void hold(ReplayFrame frame);
  void note_own_ack(const ReplayFrame& frame);
  void read_until_nic();
  [[nodiscard]] bool concerns_nic(ReplayFrame& frame);
  [[noreturn]] void fail_without_uet() const;

  testbench::CaptureReader reader_;
  wire::WireConfig config_;
  std::optional<wire::IpAddress> nic_;  // known once the constructor is done
  std::deque<ReplayFrame> held_;        // read while the NIC or an id was being looked for
  std::size_t held_bytes_ = 0;
  std::exception_ptr held_error_;  // that follows them
  TargetIds target_ids_;
  std::uint64_t frames_read_ = 0;
  std::int64_t first_time_ns_ = 0;
  std::uint64_t time_ns_ = 0;
  bool only_microseconds_ = true;
  testbench::CaptureSurvey survey_{config_};
  testbench::Oddity truncated_sends_;
  bool has_sends_ = false;
  bool has_replies_ = false;  // ACKs or NACKs to the NIC
};

}  // namespace uenic::app
