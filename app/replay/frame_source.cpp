#include "app/replay/frame_source.hpp"

#include <fmt/format.h>

#include "testbench/cosim/setup.hpp"
#include "testbench/support/counted.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::app {
namespace {

constexpr std::int64_t kMaxDays = 7;
constexpr std::int64_t kMaxSpanNs = kMaxDays * 24 * 3600 * 1'000'000'000;
constexpr std::size_t kMaxHeldBytes = std::size_t{64} << 20;

bool is_request(const wire::ParsedFrame& frame) {
  return frame.status == wire::FrameStatus::kOk && frame.pds.is_request();
}

bool is_ack_or_nack(const wire::ParsedFrame& frame) {
  return frame.status == wire::FrameStatus::kOk && (frame.pds.is_ack() || frame.pds.is_nack());
}

std::size_t bytes_held_by(const ReplayFrame& frame) {
  return sizeof frame + frame.received.bytes.size();
}

}  // namespace

bool takes_psn(const wire::ParsedFrame& frame) {
  return frame.status == wire::FrameStatus::kOk && frame.pds.takes_psn();
}

FrameSource::FrameSource(const std::string& path, std::optional<wire::IpAddress> nic,
                         const wire::WireConfig& config)
    : reader_(path, config), config_(config), nic_(nic) {
  if (nic) {
    read_until_nic();
  } else {
    read_until_sender();
  }
}

void FrameSource::hold(ReplayFrame frame) {
  held_bytes_ += bytes_held_by(frame);
  held_.push_back(std::move(frame));
}

void FrameSource::read_until_sender() {
  while (std::optional<ReplayFrame> frame = read_ip_frame()) {
    if (!wire::is_uet(frame->parsed.status)) continue;
    hold(std::move(*frame));
    const ReplayFrame& held = held_.back();
    if (is_request(held.parsed)) {
      nic_ = held.parsed.ip.src;
      for (const ReplayFrame& earlier : held_) note_own_ack(earlier);
      return;
    }
    if (held_bytes_ > kMaxHeldBytes) break;
  }
  if (held_.empty()) fail_without_uet();
  const wire::ParsedFrame& first = held_.front().parsed;
  throw InputError(fmt::format(
      "{}: no whole header of a reliable UET request in its first {}, so the NIC's address "
      "is unknown. {}Name it, as in --nic {}",
      name(), testbench::counted(frames_read_, "frame"),
      is_ack_or_nack(first) ? "The capture may hold only one direction, that of the ACKs. " : "",
      first.ip.dst.to_string()));
}

void FrameSource::read_until_nic() {
  std::optional<wire::IpAddress> candidate;
  bool candidate_sends = false;
  while (std::optional<ReplayFrame> frame = read_ip_frame()) {
    if (!wire::is_uet(frame->parsed.status)) continue;
    if (concerns_nic(*frame)) {
      hold(std::move(*frame));
      return;
    }
    if (candidate_sends) continue;
    candidate_sends = is_request(frame->parsed);
    candidate = candidate_sends ? frame->parsed.ip.src : frame->parsed.ip.dst;
  }
  if (!candidate) fail_without_uet();
  throw InputError(
      fmt::format("{}: no UET frame goes to {}, and no request comes from it. Try --nic {}", name(),
                  nic().to_string(), candidate->to_string()));
}

void FrameSource::fail_without_uet() const {
  throw InputError(fmt::format("{}: no UET frame among its {}. {}{}", name(),
                               testbench::counted(frames_read_, "frame"), survey_.why_no_uet(),
                               reader_.warning() ? " Also, " + *reader_.warning() : ""));
}

std::optional<ReplayFrame> FrameSource::read_ip_frame() {
  while (const std::optional<testbench::CapturedFrame> captured = reader_.next()) {
    if (frames_read_++ == 0) first_time_ns_ = captured->time_ns;
    ReplayFrame frame{.number = captured->number,
                      .parsed = wire::parse_frame(captured->bytes, captured->wire_length, config_)};
    if (!frame.parsed.has_ip) continue;
    survey_.add(*captured, frame.parsed);
    frame.parsed.payload = {};

    const std::int64_t elapsed_ns = captured->time_ns - first_time_ns_;
    only_microseconds_ = only_microseconds_ && elapsed_ns % 1000 == 0;
    if (elapsed_ns > kMaxSpanNs) {
      throw InputError(fmt::format(
          "{}: frame {} is more than {} days after the first, which is the limit. Split the "
          "capture, or correct its times with editcap -S.",
          name(), frame.number, kMaxDays));
    }
    frame.time_ns = static_cast<std::uint64_t>(std::max<std::int64_t>(elapsed_ns, 0));
    if (!nic_ || frame.parsed.ip.dst == nic_) {
      frame.received = testbench::frame_on_wire(captured->bytes, captured->wire_length,
                                                frame.parsed.status, frame.number);
      if (captured->bytes.size() < frame.parsed.ip_end)
        wire::mend_trailer(frame.received.bytes, config_);
    }
    note_own_ack(frame);
    return frame;
  }
  return std::nullopt;
}

void FrameSource::note_own_ack(const ReplayFrame& frame) {
  const wire::ParsedFrame& parsed = frame.parsed;
  if (parsed.status == wire::FrameStatus::kOk && parsed.pds.is_ack() && parsed.ip.src == nic_) {
    target_ids_.add_ack(parsed, frame.number);
  }
}

std::optional<std::uint16_t> FrameSource::target_id_of(const ReplayFrame& syn) {
  while (true) {
    const std::optional<std::uint16_t> pdcid = target_ids_.find(syn.parsed, syn.number);
    if (pdcid || held_bytes_ > kMaxHeldBytes || held_error_) return pdcid;
    try {
      std::optional<ReplayFrame> frame = read_ip_frame();
      if (!frame) return std::nullopt;
      hold(std::move(*frame));
    } catch (const InputError&) {
      held_error_ = std::current_exception();
    }
  }
}

// On a loopback interface both ends have one address, so a request is asked about first.
bool FrameSource::concerns_nic(ReplayFrame& frame) {
  if (frame.parsed.ip.src == nic_ && takes_psn(frame.parsed)) return true;
  frame.is_received = frame.parsed.ip.dst == nic_;
  if (!frame.is_received && frame.parsed.ip.src == nic_ &&
      frame.parsed.status == wire::FrameStatus::kTruncated) {
    truncated_sends_.add(frame.number);
  }
  return frame.is_received;
}

std::optional<ReplayFrame> FrameSource::next() {
  while (true) {
    std::optional<ReplayFrame> frame;
    if (held_.empty()) {
      if (held_error_) std::rethrow_exception(held_error_);
      frame = read_ip_frame();
      if (!frame) return std::nullopt;
    } else {
      frame = std::move(held_.front());
      held_.pop_front();
      held_bytes_ -= bytes_held_by(*frame);
    }
    if (!concerns_nic(*frame)) continue;
    has_sends_ = has_sends_ || !frame->is_received;
    has_replies_ = has_replies_ || (frame->is_received && is_ack_or_nack(frame->parsed));
    frame->time_ns = time_ns_ = std::max(time_ns_, frame->time_ns);
    return frame;
  }
}

std::vector<std::string> FrameSource::warnings() const {
  std::vector<std::string> warnings = survey_.warnings(name());
  if (const std::optional<std::string>& cut = reader_.warning()) warnings.push_back(*cut);
  truncated_sends_.warn(warnings, name(),
                        "frames from the NIC end inside their PDS header, and were skipped",
                        "Capture with a snap length of 128 or more.");
  if (has_sends_ != has_replies_) {
    warnings.push_back(
        fmt::format("{}: {} {}. If the capture holds only one direction, mirror both.", name(),
                    nic().to_string(),
                    has_sends_ ? "gets no ACK, so its packets can only time out"
                               : "gets ACKs but sends no packet, so they are ignored"));
  }
  return warnings;
}

}  // namespace uenic::app
