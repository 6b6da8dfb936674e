#include <algorithm>
#include <utility>

#include "tlm/roce/roce_nic.hpp"
#include "tlm/sim/hash.hpp"

// The NIC's two sides of the line: what arrives, and what leaves next.
namespace uenic::roce {
namespace {

constexpr std::uint16_t kFirstDynamicPort = 0xC000;

}  // namespace

void RoceNic::receive(wire::DescriptorPtr& frame, sc_core::sc_time& /*delay*/) {
  if (frame->bad_fcs) return;
  if (frame->is_pause()) {
    pauses_.obey(wire::read_pause(*frame), calendar_.now());
  } else if (frame->is_roce() && config_.latency_ps == 0) {
    take(std::move(frame));
  } else if (frame->is_roce()) {
    // At the receiver, since a frame that left late would need headroom beyond its pause.
    delayed_.push(std::move(frame));
    calendar_.at<&RoceNic::end_latency>(calendar_.now() + config_.latency_ps, *this);
  }
  line_alarm_.set(next_chance());
}

void RoceNic::end_latency() {
  take(delayed_.pop());
  line_alarm_.set(next_chance());
}

void RoceNic::take(wire::DescriptorPtr frame) {
  const bool is_stalled = calendar_.now() < stalled_until_ps_ || !held_.empty();
  is_stalled ? hold(std::move(frame)) : handle(*frame);
}

void RoceNic::stall_until(sim::Picos time) {
  stalled_until_ps_ = std::max(stalled_until_ps_, time);
  calendar_.at<&RoceNic::end_stall>(time, *this);
}

void RoceNic::hold(wire::DescriptorPtr frame) {
  const ReceiveBufferConfig& buffer = config_.receive_buffer;
  if (std::uint64_t{held_.bytes()} + frame->queue_bytes > buffer.bytes) {
    return observer_.on_overflow(*frame, calendar_.now());
  }
  held_.push(std::move(frame));
  if (held_.bytes() > buffer.xoff_bytes) pause_requests_.hold(config_.classes.priority);
}

void RoceNic::end_stall() {
  if (calendar_.now() < stalled_until_ps_) return;
  while (!held_.empty()) handle(*held_.pop());
  pause_requests_.release(config_.classes.priority);
  line_alarm_.set(next_chance());
}

void RoceNic::handle(const wire::Descriptor& frame) {
  const sim::Picos now = calendar_.now();
  const wire::RoceHeaders headers = wire::read_roce(frame.payload);
  QueuePair* const pair = find(headers.bth.dest_qp);
  if (pair == nullptr) return;
  if (frame.headers.ip.ecn == wire::kEcnCongestion) notify_of_congestion(*pair, frame.label);

  if (headers.bth.opcode == wire::kRoceCnp) {
    pair->dcqcn.on_cnp(now);
    if (pair->shown_rate_mbps != 0) show_rate(*pair, /*is_cut=*/true);
  } else if (headers.bth.opcode == wire::kRoceAcknowledge) {
    pair->requester.on_acknowledge(headers, now);
  } else if (kReadDataOpcodes.has(headers.bth.opcode)) {
    const wire::RoceData data = wire::roce_data(frame, headers.bth);
    if (const auto address = pair->requester.on_read_data(headers.bth.psn, data.bytes, now)) {
      store(frame, data, *address);
    }
  } else {
    respond(*pair, frame, headers);
  }
  settle(*pair);
}

void RoceNic::respond(QueuePair& pair, const wire::Descriptor& frame,
                      const wire::RoceHeaders& headers) {
  const wire::RoceData data = wire::roce_data(frame, headers.bth);
  Responder::Response response = pair.responder.on_request(headers, data.bytes);
  if (response.address) store(frame, data, *response.address);
  if (response.acknowledge)
    acknowledges_.push(frame_of(pair, {*response.acknowledge, frame.label}));
  if (response.completion) {
    response.completion->time = calendar_.now();
    completions_.push_back(*response.completion);
  }
}

void RoceNic::store(const wire::Descriptor& frame, const wire::RoceData& data,
                    std::uint64_t address) {
  observer_.on_place(frame.label, address, data.bytes, calendar_.now());
  memory_.write(address, data.content);
}

void RoceNic::notify_of_congestion(QueuePair& pair, const wire::Label& marked) {
  if (!config_.runs_dcqcn || !pair.cnp_pacer.on_mark(calendar_.now(), config_.dcqcn)) return;
  // A label of its own, or it would meet the same faults as that packet's ACK.
  wire::DescriptorPtr cnp =
      frame_of(pair, {.headers = {.bth = {.opcode = wire::kRoceCnp, .becn = true}},
                      .label = {.packet = sim::hash_of(marked.packet, marked.attempt)},
                      .bytes = wire::kCnpBytes});
  cnp->headers.ip.dscp = config_.classes.cnp_dscp;
  cnps_.push(std::move(cnp));
  observer_.on_cnp_sent(calendar_.now());
}

sim::Picos RoceNic::next_chance() const {
  const sim::Picos resume_ps = pauses_.until(config_.classes.priority);
  sim::Picos time = pause_requests_.due();
  if (!cnps_.empty()) time = std::min(time, pauses_.until(cnp_priority_));
  if (!acknowledges_.empty()) time = std::min(time, resume_ps);
  if (!turns_.empty()) time = std::min(time, std::max(turns_.top().time, resume_ps));
  return std::max(time, line_free_ps_);
}

void RoceNic::serve_line() {
  const sim::Picos now = calendar_.now();
  if (wire::DescriptorPtr frame = now >= line_free_ps_ ? next_frame(now) : nullptr) {
    line_free_ps_ =
        now + sim::line_time(wire::line_bytes(frame->frame_bytes), config_.line_rate_mbps);
    const sim::Picos reaction_ps = frame->is_pause() ? config_.receive_buffer.reaction_ps : 0;
    sc_core::sc_time delay = sim::delay_until(line_free_ps_ + reaction_ps);
    line_out->b_transport(frame, delay);
  }
  line_alarm_.set(next_chance());
}

wire::DescriptorPtr RoceNic::next_frame(sim::Picos now) {
  if (pause_requests_.due() <= now) return pause_requests_.take(mac_, now);
  if (!cnps_.empty() && pauses_.until(cnp_priority_) <= now) return cnps_.pop();
  if (now < pauses_.until(config_.classes.priority)) return nullptr;
  if (!acknowledges_.empty()) return acknowledges_.pop();
  while (!turns_.empty() && turns_.top().time <= now) {
    QueuePair* const pair = find(turns_.top().number);
    turns_.pop();
    if (pair == nullptr) continue;
    pair->has_turn = false;
    if (pair->can_send()) return next_packet(*pair, now);
  }
  return nullptr;
}

wire::DescriptorPtr RoceNic::next_packet(QueuePair& pair, sim::Picos now) {
  const Outgoing out = pair.responder.can_send() ? pair.responder.send() : pair.requester.send(now);
  wire::DescriptorPtr frame = frame_of(pair, out);
  frame->headers.ip.ecn = wire::kEcnCapable;
  observer_.on_fetch(frame->label, now);
  if (config_.moves_data) {
    frame->payload.resize(frame->payload.size() + out.bytes);
    memory_.read(out.address, std::span(frame->payload).last(out.bytes));
  }

  // Waiting for the line for up to a frame's time does not cost the queue pair any of its rate.
  const std::uint32_t line_bytes = wire::line_bytes(frame->frame_bytes);
  const sim::Picos slack_ps = std::min(now, sim::line_time(line_bytes, config_.line_rate_mbps));
  pair.dcqcn.on_sent(now, line_bytes);
  pair.paced_until_ps = std::max(pair.paced_until_ps, now - slack_ps) +
                        sim::line_time(line_bytes, pair.dcqcn.rate_mbps());
  if (out.label.is_data) show_rate(pair, /*is_cut=*/false);
  settle(pair);
  return frame;
}

wire::DescriptorPtr RoceNic::frame_of(const QueuePair& pair, Outgoing out) const {
  wire::DescriptorPtr frame = wire::new_descriptor();
  frame->label = out.label;
  frame->label.flow = pair.peer.flow;
  std::uint64_t entropy = sim::hash_of(config_.seed, pair.peer.flow, kFirstDynamicPort);
  if (config_.sprays) entropy = sim::hash_of(entropy, out.label.packet, out.label.attempt);
  wire::Packet& headers = frame->headers;
  headers.ethernet = {.dst = pair.peer.next_hop, .src = mac_};
  headers.ip = {.src = address_, .dst = pair.peer.address, .dscp = config_.classes.dscp};
  headers.entropy = static_cast<std::uint16_t>(kFirstDynamicPort | entropy);
  out.headers.bth.dest_qp = pair.peer_number;
  wire::put_roce(*frame, out.headers, out.bytes);
  return frame;
}

}  // namespace uenic::roce
