#include "testbench/rtl/input_ports.hpp"

#include <algorithm>

#include "testbench/rtl/mismatch.hpp"

namespace uenic::testbench {

void FramePort::drive(RtlInputs& inputs, bool may_offer) const {
  if (inputs.rx_valid || frames_.empty() || !may_offer) return;
  const OwnedFrame& frame = frames_.front();
  const std::size_t bytes = std::min(beat_bytes_, frame.bytes.size() - position_);
  // The bytes above tkeep stay what they were, so the RTL cannot rely on zeros there.
  std::copy_n(frame.bytes.begin() + static_cast<std::ptrdiff_t>(position_), bytes,
              inputs.rx_data.begin());
  inputs.rx_valid = true;
  inputs.rx_bytes = static_cast<std::uint8_t>(bytes);
  inputs.rx_last = position_ + bytes == frame.bytes.size();
  inputs.rx_user = inputs.rx_last && frame.bad_fcs;
}

std::optional<OwnedFrame> FramePort::observe(RtlInputs& inputs, bool ready) {
  if (!inputs.rx_valid || !ready) return std::nullopt;
  inputs.rx_valid = false;
  position_ = inputs.rx_last ? 0 : position_ + beat_bytes_;
  if (!inputs.rx_last) return std::nullopt;
  OwnedFrame frame = std::move(frames_.front());
  frames_.pop_front();
  queued_bytes_ -= frame.bytes.size();
  return frame;
}

void SendPort::drive(RtlInputs& inputs) const {
  inputs.send_valid = !sends_.empty();
  if (!inputs.send_valid) return;
  const model::Send& send = sends_.front();
  inputs.send_slot = send.slot;
  inputs.send_psn = send.psn;
  inputs.send_som = send.som;
  inputs.send_retx = send.retx;
}

std::optional<model::Send> SendPort::observe(const RtlInputs& inputs, const RtlOutputs& outputs) {
  if (!inputs.send_valid || !outputs.send_ready) return std::nullopt;
  const model::Send send = sends_.front();
  sends_.pop_front();
  return send;
}

void RegisterPort::drive(RtlInputs& inputs, bool may_offer_address, bool may_offer_data) const {
  if (!inputs.awvalid && may_offer_address && addresses_taken_ < writes_.size()) {
    inputs.awvalid = true;
    inputs.awaddr = writes_[addresses_taken_].write.address;
  }
  if (!inputs.wvalid && may_offer_data && data_taken_ < writes_.size()) {
    inputs.wvalid = true;
    inputs.wdata = writes_[data_taken_].write.data;
    inputs.wstrb = writes_[data_taken_].strobes;
  }
  inputs.arvalid = !reads_.empty() && !read_taken_;
  inputs.araddr = reads_.empty() ? 0 : reads_.front();
}

std::optional<WriteResponse> RegisterPort::observe_write(RtlInputs& inputs,
                                                         const RtlOutputs& outputs) {
  std::optional<WriteResponse> response;
  if (response_seen_ && !outputs.bvalid) {
    throw Mismatch("csr", "bvalid before bready", "withdrawn", "held");
  }
  if (outputs.bvalid && !response_seen_) {
    if (addresses_taken_ == 0 || data_taken_ == 0) {
      throw Mismatch("csr", "write response", "one", "none, as no write is open");
    }
    response = WriteResponse{writes_.front(), outputs.bresp == 0};
    writes_.pop_front();
    --addresses_taken_;
    --data_taken_;
  }
  response_seen_ = outputs.bvalid && !inputs.bready;
  if (inputs.awvalid && outputs.awready) {
    inputs.awvalid = false;
    ++addresses_taken_;
  }
  if (inputs.wvalid && outputs.wready) {
    inputs.wvalid = false;
    ++data_taken_;
  }
  return response;
}

std::optional<ReadResponse> RegisterPort::observe_read(const RtlInputs& inputs,
                                                       const RtlOutputs& outputs) {
  std::optional<ReadResponse> response;
  if (outputs.rvalid && inputs.rready) {
    if (!read_taken_) throw Mismatch("csr", "read response", "one", "none, as no read is open");
    response = ReadResponse{.address = reads_.front()};
    if (outputs.rresp == 0) response->value = outputs.rdata;
    reads_.pop_front();
    read_taken_ = false;
  }
  if (inputs.arvalid && outputs.arready) read_taken_ = true;
  return response;
}

}  // namespace uenic::testbench
