#include "app/replay/answers.hpp"

#include <fmt/format.h>

#include "testbench/cosim/setup.hpp"
#include "tlm/wire/nack_code.hpp"

namespace uenic::app {

Answers::Answers(const sc_core::sc_module_name& name, nic::Nic& nic, FrameSource& source,
                 const config::Settings& settings, const std::filesystem::path& out,
                 testbench::Simulation& simulation, ReplayPlots& plots,
                 std::function<void(const nic::Received&)> on_close)
    : sc_module(name),
      nic_(nic),
      source_(source),
      settings_(settings),
      simulation_(simulation),
      plots_(plots),
      on_close_(std::move(on_close)),
      writer_(out / kAnswersName) {
  nic.line_out.bind(line_);
  nic.receipts().bind(*this);
  nic.attach(host_);
}

void Answers::learn_address(const ReplayFrame& frame, HeldFirmware& firmware) {
  const wire::Pds& pds = frame.parsed.pds;
  if (knows_address_ || !(pds.is_request() || pds.is_control())) return;
  firmware.command(UENIC_SET_ADDRESS,
                   testbench::route_to(frame.parsed.ethernet.dst, frame.parsed.ip.dst));
  knows_address_ = true;
}

void Answers::learn_id(const ReplayFrame& frame, HeldFirmware& firmware) {
  if (!frame.parsed.pds.syn()) return;
  const std::uint16_t pdcid = source_.target_id_of(frame).value_or(0);
  if (std::exchange(target_id_, pdcid) != pdcid)
    firmware.write(model::reg::kTargetId.offset, pdcid);
}

void Answers::write(const nic::Received& received) {
  const model::Receipt& receipt = received.receipt;
  if (receipt.arms || receipt.asks) flushed_at_ns_ = received.time_ns + settings_.ack.flush_ns;
  if (const model::RequestFields* request = received.request) {
    ++counts_.requests;
    if (request->kind == model::RequestKind::kData) {
      plots_.on_request(received.time_ns, request->spdcid, request->psn, request->marked);
    }
  }
  if (received.closes()) {
    closed_ids_.insert(receipt.reply.spdcid);
    on_close_(received);
  }
  if (!receipt.replies) return;
  const model::Reply& reply = receipt.reply;
  ++(reply.nack_code == 0 ? counts_.acks : counts_.nacks);
  if (reply.nack_code == 0) plots_.on_reply(received.time_ns, reply.dpdcid, reply.psn);
  if (reply.nack_code == wire::kNackUnknownConnection && !first_unknown_frame_ &&
      received.request != nullptr && !received.request->syn &&
      !closed_ids_.contains(received.request->dpdcid)) {
    first_unknown_frame_ = received.tag;
  }
}

void Answers::take_frame(wire::DescriptorPtr& frame, sc_core::sc_time& delay) {
  const sim::Picos elapsed = sim::time_after(delay) - nic_.time_zero();
  elapsed_ns_ = std::max(elapsed_ns_, static_cast<std::int64_t>(elapsed / sim::kNanosecond));
  simulation_.guard([&] {
    writer_.write(source_.first_time_ns() + elapsed_ns_,
                  wire::bytes_of(*frame, config::wire_config_of(settings_)),
                  testbench::Direction::kOut);
  });
}

std::vector<std::string> Answers::warnings() const {
  std::vector<std::string> warnings;
  if (first_unknown_frame_ && !settings_.ack.mid_stream) {
    warnings.push_back(
        fmt::format("{}: requests for a connection id that the NIC does not have were answered "
                    "with NACKs (first at frame {}). If the capture starts late, or lacks the "
                    "NIC's ACKs, add --set ack.mid_stream=true.",
                    source_.name(), *first_unknown_frame_));
  }
  return warnings;
}

}  // namespace uenic::app
