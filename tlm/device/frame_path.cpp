#include "tlm/device/frame_path.hpp"

#include <sstream>
#include <utility>

#include "tlm/blocks/routes.hpp"
#include "tlm/sim/access.hpp"
#include "tlm/wire/frame_limit.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::device {
namespace {

/// Returns the time that the target annotated.
sc_core::sc_time initiate(tlm::tlm_initiator_socket<>& socket, tlm::tlm_command command,
                          std::uint64_t address, std::span<std::uint8_t> bytes) {
  tlm::tlm_generic_payload payload;
  sim::describe_access(payload, command, address, bytes);
  sc_core::sc_time delay;
  socket->b_transport(payload, delay);
  if (!payload.is_response_ok()) {
    std::ostringstream text;
    text << socket.name() << ": a " << (payload.is_read() ? "read" : "write") << " of "
         << bytes.size() << " bytes at 0x" << std::hex << address << " ended with "
         << payload.get_response_string();
    SC_REPORT_ERROR("uenic", text.str().c_str());
  }
  return delay;
}

}  // namespace

FramePath::FramePath(const sc_core::sc_module_name& name, sim::Calendar& calendar,
                     nic::ModelNic& nic, const wire::IpAddress& address)
    : sc_module(name), calendar_(calendar), nic_(nic), address_(address) {
  memory.register_b_transport(this, &FramePath::note_access);
  rx.register_b_transport(this, &FramePath::take_frame);
  nic.line_out.bind(from_nic_);
  to_nic_.bind(nic.line_in);
  bytes_to_nic_.bind(nic.rx());
  SC_THREAD(run_steps);
  SC_THREAD(run_line);
}

void FramePath::after_accesses(std::function<void()> step) {
  steps_.push_back(std::move(step));
  step_added_.notify(sc_core::SC_ZERO_TIME);
}

// The engine reads only a packet's payload, and the model sends that packet in the same call.
void FramePath::note_access(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
  if (payload.is_read()) {
    payload_address_ = payload.get_address();
    return;
  }
  const std::uint8_t* const data = payload.get_data_ptr();
  after_accesses([this, address = payload.get_address(),
                  bytes = Bytes(data, data + payload.get_data_length())]() mutable {
    wait(initiate(dma, tlm::TLM_WRITE_COMMAND, address, bytes));
  });
}

void FramePath::note_frame(wire::DescriptorPtr& frame, sc_core::sc_time& delay) {
  after_accesses([this, last_bit = sim::time_after(delay), packet = *frame,
                  address = std::exchange(payload_address_, {})]() mutable {
    if (address) wait(initiate(dma, tlm::TLM_READ_COMMAND, *address, packet.payload));
    leaving_.emplace_back(last_bit,
                          wire::bytes_of(packet, model::wire_config_of(nic_.registers().config)));
    frame_added_.notify(sc_core::SC_ZERO_TIME);
  });
}

void FramePath::run_steps() {
  for (;; steps_.pop_front()) {
    while (steps_.empty()) wait(step_added_);
    steps_.front()();
  }
}

// The cable's own time is no concern of the sender's, so what it annotates is not waited out.
void FramePath::run_line() {
  for (sim::Picos free_at = 0;; leaving_.pop_front()) {
    while (leaving_.empty()) wait(frame_added_);
    auto& [last_bit, bytes] = leaving_.front();
    // Frames that memory held up must not leave faster than the line allows.
    free_at += sim::line_time(wire::line_bytes(static_cast<std::uint32_t>(bytes.size())),
                              nic_.registers().config.line_rate_mbps);
    free_at = std::max({free_at, last_bit, sim::kernel_time()});
    wait(sim::delay_until(free_at));
    initiate(tx, tlm::TLM_WRITE_COMMAND, 0, bytes);
  }
}

void FramePath::take_frame(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  const unsigned length = payload.get_data_length();
  if (payload.is_read()) return payload.set_response_status(tlm::TLM_COMMAND_ERROR_RESPONSE);
  if (payload.get_byte_enable_ptr() != nullptr)
    return payload.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  if (length > wire::kLongestFrameBytes || payload.get_streaming_width() < length)
    return payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
  if (!payload.is_write()) return;
  const sim::Picos time = sim::time_after(delay);
  arriving_.emplace(time, Bytes(payload.get_data_ptr(), payload.get_data_ptr() + length));
  calendar_.at<&FramePath::pass_arrival>(time, *this);
}

void FramePath::pass_arrival() {
  const Bytes bytes = std::move(arriving_.extract(arriving_.begin()).mapped());
  const wire::WireConfig config = model::wire_config_of(nic_.registers().config);
  const wire::ParsedFrame parsed = wire::parse_frame(bytes, config);
  const bool has_booted = nic_.time_of(0) != sim::kNever;
  if (!has_booted || (parsed.has_ip && parsed.ip.dst != address_)) return;

  sc_core::sc_time delay;
  if (parsed.status == wire::FrameStatus::kOk && !parsed.trimmed &&
      parsed.damage == wire::Damage::kNone) {
    wire::DescriptorPtr frame = wire::descriptor_of(bytes, config);
    frame->measure(config.crc);  // without padding
    to_nic_->b_transport(frame, delay);
  } else {  // no descriptor stands for it
    model::Frame frame{bytes};
    bytes_to_nic_->b_transport(frame, delay);
  }
}

}  // namespace uenic::device
