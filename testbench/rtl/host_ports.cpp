#include "testbench/rtl/host_ports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "testbench/rtl/mismatch.hpp"

namespace uenic::testbench {
namespace {

constexpr std::size_t kLongestFrameBytes = 33'000;
constexpr std::uint8_t kUnusedLane = 0xA5;  // not 0, so that the RTL cannot rely on it

}  // namespace

std::string BodyPort::Fetch::name() const {
  if (!is_reply) return fmt::format("slot {}, PSN {}", owner, psn);
  return fmt::format("the {} of id {}, PSN {}, message {}",
                     repeats ? "default response" : "response", owner, psn, message_id);
}

void BodyPort::push(std::uint16_t slot, wire::Psn psn, const wire::Descriptor& packet) {
  packets_.push_back(body_of({.owner = slot, .psn = psn}, packet));
}

void BodyPort::push(const nic::Answered& request, const wire::Descriptor& ack) {
  responses_.push_back(body_of(Fetch::of(request), ack));
}

BodyPort::Body BodyPort::body_of(const Fetch& asked_for, const wire::Descriptor& packet) {
  const wire::Pds& pds = packet.headers.pds;
  Body body{asked_for, pds.is_control(), pds.next_hdr};
  if (body.is_control) return body;
  const std::size_t ses_bytes = wire::ses_header_bytes(pds.next_hdr);
  body.bytes.resize(ses_bytes + packet.payload_bytes);
  const std::span<std::uint8_t> bytes(body.bytes);
  if (ses_bytes != 0) wire::write_ses(pds.next_hdr, packet.headers.ses, bytes.first(ses_bytes));
  std::ranges::copy(packet.payload, bytes.subspan(ses_bytes).begin());
  return body;
}

void BodyPort::drive(RtlInputs& inputs, bool may_offer) const {
  // With both kinds waiting, the answer has to wait for the question.
  inputs.fetch_ready = may_offer && (asks_for_reply_ || packets_.empty() != responses_.empty());
  if (inputs.fetch_ready) {
    const Body& body = (asks_for_reply_.value_or(packets_.empty()) ? responses_ : packets_).front();
    inputs.fetch_control = body.is_control;
    inputs.fetch_next_hdr = body.next_hdr;
    inputs.fetch_bytes = static_cast<std::uint16_t>(body.bytes.size());
  }
  if (inputs.body_valid || streaming_.empty() || !may_offer) return;
  inputs.body_valid = true;
  std::copy_n(&streaming_.front()[position_], beat_bytes_, inputs.body_data.begin());
}

void BodyPort::observe(RtlInputs& inputs, const RtlOutputs& outputs) {
  if (inputs.body_valid && outputs.body_ready) {
    inputs.body_valid = false;
    position_ += beat_bytes_;
    if (position_ == streaming_.front().size()) {
      streaming_.pop_front();
      position_ = 0;
    }
  }
  asks_for_reply_.reset();
  if (!outputs.fetch_valid) return;
  std::deque<Body>& unfetched = outputs.fetch_reply ? responses_ : packets_;
  const Fetch asked_for = outputs.fetch_reply
                              ? Fetch::of(answered_by(outputs))
                              : Fetch{.owner = outputs.fetch_slot, .psn = outputs.fetch_psn};
  if (unfetched.empty() || unfetched.front().asked_for != asked_for) {
    throw Mismatch("packet_builder", "fetch", asked_for.name(),
                   unfetched.empty() ? "none" : unfetched.front().asked_for.name());
  }
  if (!inputs.fetch_ready) {
    asks_for_reply_ = outputs.fetch_reply;
    return;
  }
  if (const std::vector<std::uint8_t>& bytes = unfetched.front().bytes; !bytes.empty()) {
    const std::size_t lane = outputs.fetch_offset % beat_bytes_;
    const std::size_t beats = (lane + bytes.size() + beat_bytes_ - 1) / beat_bytes_;
    std::ranges::copy(bytes, &streaming_.emplace_back(beats * beat_bytes_, kUnusedLane)[lane]);
  }
  unfetched.pop_front();
}

std::optional<SentFrame> TransmitPort::observe(const RtlOutputs& outputs, bool ready,
                                               std::uint64_t cycle) {
  const std::span<const std::uint8_t> beat(outputs.tx_data.data(),
                                           outputs.tx_valid ? outputs.tx_bytes : 0);
  if (!refused_beat_.empty() && !std::ranges::equal(beat, refused_beat_)) {
    throw Mismatch("packet_builder", "a beat that was not taken", "changed", "held");
  }
  refused_beat_.clear();
  if (!outputs.tx_valid) return std::nullopt;
  if (beat.empty() || (!outputs.tx_last && beat.size() != beat_bytes_)) {
    throw Mismatch("packet_builder", "tkeep", "has a gap", "all ones but for the last beat's top");
  }
  if (!ready) {
    refused_beat_.assign(beat.begin(), beat.end());
    return std::nullopt;
  }
  if (!in_frame()) frame_.first_cycle = cycle;
  frame_.last_cycle = cycle;
  frame_.bytes.insert(frame_.bytes.end(), beat.begin(), beat.end());
  if (frame_.bytes.size() > kLongestFrameBytes) {
    throw Mismatch("packet_builder", "tlast", "never comes", "ends the frame");
  }
  return outputs.tx_last ? std::optional(std::exchange(frame_, {})) : std::nullopt;
}

}  // namespace uenic::testbench
