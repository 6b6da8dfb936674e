// ModelNic's receive and transmit ports.
#include <algorithm>

#include "tlm/blocks/routes.hpp"
#include "tlm/blocks/wrapping_time.hpp"
#include "tlm/nic/model_nic.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::nic {
namespace {

constexpr unsigned kPlaceCycles = 2;
constexpr unsigned kTurnCycles = 32;  // at least those from a turn to its frame

/// An ACK's response is the host's to read.
const wire::Descriptor* response_in(const wire::Descriptor& frame) {
  const wire::Pds& pds = frame.headers.pds;
  return pds.is_ack() && pds.next_hdr != wire::kNextHdrNone ? &frame : nullptr;
}

}  // namespace

// The event of a request that ack_generator finds by itself changes nothing, so it is left out.
class ModelNic::HostPlacer final : public model::Placer {
 public:
  HostPlacer(ModelNic& nic, const model::Parsed& parsed, const wire::Descriptor& packet,
             sim::Picos parsed_at, std::optional<sim::Picos>& claimed_at)
      : nic_(nic),
        parsed_(parsed),
        packet_(packet),
        parsed_at_(parsed_at),
        claimed_at_(claimed_at) {}

  void await_claim() override {
    if (!claimed_at_) claimed_at_ = nic_.issue(model::event_of(parsed_.fields), parsed_at_).done;
    start = std::max(start, *claimed_at_);
  }

  model::Placement place(const model::Offer& offer) override {
    asked = true;
    return nic_.host().place(packet_, offer,
                             start + nic_.cycle_ * model::AckGenerator::kLatencyCycles);
  }

  sim::Picos start = 0;  ///< of ack_generator's own cycles
  bool asked = false;

 private:
  ModelNic& nic_;
  const model::Parsed& parsed_;
  const wire::Descriptor& packet_;
  sim::Picos parsed_at_;
  std::optional<sim::Picos>& claimed_at_;
};

void ModelNic::receive(model::Frame& frame, sc_core::sc_time& delay) {
  issue_writes_until(sim::kNever);
  delay += sc_core::sc_time::from_value(cycle_ * (hardware_.beats(frame.bytes.size()) - 1));
  model::Parsed parsed = pipeline_.parse(frame, delay);
  const wire::DescriptorPtr packet =
      wire::descriptor_of(frame.bytes, model::wire_config_of(pipeline_.csr().config));
  const auto [issued, done, verdict] = issue(model::event_of(parsed.fields), sim::time_after(delay),
                                             frame.tag, response_in(*packet));
  if (credit_ && parsed.fields.verdict == model::FrameVerdict::kAck)
    read_ack_credit(packet->headers.pds, verdict);
  if (parsed.request.kind != model::RequestKind::kNone) {
    std::optional<sim::Picos> claimed_at = done;
    serve_request(parsed, *packet, issued - cycle_, frame.tag, claimed_at);
  }
  if (parsed.is_npm) serve_report(parsed.report, issued - cycle_);
  delay = sim::delay_until(issued - cycle_ * model::kBlocks[model::kAckParser].latency_cycles);
}

// The MAC stores a frame whole, and then passes it on beat by beat.
void ModelNic::take_from_line(wire::DescriptorPtr& frame, sc_core::sc_time& delay) {
  const sim::Picos arrival = next_edge(sim::time_after(delay));
  for (; !unserved_.empty() && unserved_.front().first <= arrival; unserved_.pop_front()) {
    backlog_bytes_ -= unserved_.front().second;
  }
  const sim::Picos work_ps = std::max({rx_free_at_, generator_free_at_, arrival}) - arrival;
  if (!admit(*frame, {backlog_bytes_, work_ps}, arrival)) return;
  const bool port_is_busy = rx_free_at_ > arrival;
  rx_free_at_ = std::max(rx_free_at_, arrival) + cycle_ * hardware_.beats(frame->frame_bytes);
  if (!port_is_busy && waiting_frames_.empty()) return parse(*frame, rx_free_at_ - cycle_);
  // Run ahead of its time, it would hold up the events that come between.
  backlog_bytes_ += frame->frame_bytes;
  waiting_frames_.push_back(std::move(frame));
  calendar_.at<&ModelNic::parse_waiting_frame>(rx_free_at_ - cycle_, *this);
}

void ModelNic::parse_waiting_frame() {
  const wire::DescriptorPtr frame = std::move(waiting_frames_.front());
  waiting_frames_.pop_front();
  backlog_bytes_ -= frame->frame_bytes;
  parse(*frame, calendar_.now());
}

void ModelNic::parse(const wire::Descriptor& frame, sim::Picos last_beat) {
  sc_core::sc_time latency;
  model::Parsed parsed = pipeline_.parse({.descriptor = &frame}, latency);
  const sim::Picos time = last_beat + latency.value();
  const wire::Pds& pds = frame.headers.pds;
  if (parsed.fields.verdict == model::FrameVerdict::kAck ||
      parsed.fields.verdict == model::FrameVerdict::kNack) {
    const Issued issued = issue(model::event_of(parsed.fields), time, 0, response_in(frame));
    if (credit_) read_ack_credit(pds, issued.verdict);
    return;
  }
  std::optional<sim::Picos> claimed_at;
  if (pds.is_control(wire::kCtlClearRequest))
    claimed_at = issue(model::event_of(parsed.fields), time).done;
  if (parsed.request.kind != model::RequestKind::kNone) {
    if (generator_free_at_ > time) {
      unserved_.push_back({generator_free_at_, frame.frame_bytes});
      backlog_bytes_ += frame.frame_bytes;
    }
    serve_request(parsed, frame, time, 0, claimed_at);
  }
  if (!claimed_at) pipeline_.pass_over(parsed.fields.verdict);
  if (parsed.is_npm) serve_report(parsed.report, time);
}

void ModelNic::serve_request(const model::Parsed& parsed, const wire::Descriptor& packet,
                             sim::Picos time, std::uint64_t tag,
                             std::optional<sim::Picos>& claimed_at) {
  flush_until(time);
  HostPlacer placer(*this, parsed, packet, time, claimed_at);
  placer.start = time = std::max(time, generator_free_at_);
  model::Reception reception{
      &parsed.request, &placer, {.now_ns = static_cast<std::uint32_t>(clock_ns(time))}};
  sc_core::sc_time latency;
  pipeline_.receive(reception, latency);
  generator_free_at_ =
      placer.start + latency.value() + cycle_ * (placer.asked ? kPlaceCycles + 1 : 1);
  answer(reception, &packet.label, time, tag);
  if (credit_) read_credit(packet.headers, reception);
  if (reception.receipt.arms || reception.receipt.asks) flush_until(time);
}

void ModelNic::serve_report(std::optional<wire::NpmReport>& report, sim::Picos time) {
  sc_core::sc_time latency;
  pipeline_.screen(report, latency);
  if (!report) return;
  time += latency.value();
  for (const wire::NpmRecord& record : report->records) {
    issue(model::event_of(record, pipeline_.csr().config), time);
    time += cycle_ * model::NpmReceiver::kRecordCycles;
  }
}

void ModelNic::flush_until(sim::Picos time) {
  while (const std::optional<std::uint32_t> due_ns = pipeline_.ack_generator().next_flush_ns()) {
    const sim::Picos due = time_of(model::unwrap_ns(*due_ns, clock_ns(time)));
    if (due > time) return flush_.set(due);
    const sim::Picos start = std::max({due, generator_free_at_, calendar_.now()});
    model::Reception reception{.receipt = {.now_ns = static_cast<std::uint32_t>(clock_ns(start))}};
    sc_core::sc_time latency;
    pipeline_.receive(reception, latency);
    generator_free_at_ = start + latency.value() + cycle_;
    answer(reception, nullptr, start, 0);
  }
}

void ModelNic::on_flush() { flush_until(calendar_.now()); }

void ModelNic::answer(model::Reception& reception, const wire::Label* label, sim::Picos time,
                      std::uint64_t tag) {
  const model::Receipt& receipt = reception.receipt;
  const wire::Label answered = reply_label(receipt, label, time);
  publish(Received{receipt, reception.request, clock_ns(time), tag});
  if (!receipt.replies) return;
  wire::DescriptorPtr frame = wire::new_descriptor();
  frame->label = answered;
  sc_core::sc_time building;
  if (receipt.reply.has_response) {
    host().respond(answered_by(receipt.reply), *frame);
    building = sim::duration(cycle_);
  }
  pipeline_.build({.receipt = &receipt, .frame = *frame}, building);
  transmit(std::move(frame), generator_free_at_ - cycle_ + building.value());
}

sim::Picos ModelNic::transmit(wire::DescriptorPtr frame, sim::Picos ready) {
  const sim::Picos first_beat = std::max(ready, mac_.free_at() / cycle_ * cycle_);
  const sim::Picos beats_end = first_beat + cycle_ * hardware_.beats(frame->frame_bytes);
  const sim::Picos last_bit =
      mac_.send(*frame, pipeline_.csr().config.line_rate_mbps, first_beat, beats_end);
  put_on_line(std::move(frame), last_bit + fixed_latency_.value_or(0));
  // With no pipeline to fill, a packet is chosen when the line is free for it.
  return fixed_latency_ ? std::max(beats_end + kTurnCycles, last_bit) - kTurnCycles : beats_end;
}

}  // namespace uenic::nic
