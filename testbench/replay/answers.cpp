#include "testbench/replay/answers.hpp"

#include <fmt/format.h>

#include "testbench/cosim/setup.hpp"
#include "tlm/wire/nack_code.hpp"

namespace uenic::bench {

Answers::Answers(const sc_core::sc_module_name& name, nic::Nic& nic, const FrameSource& source,
                 const Settings& settings, const std::filesystem::path& out, Simulation& simulation,
                 ReplayPlots& plots)
    : sc_module(name),
      nic_(nic),
      source_(source),
      settings_(settings),
      simulation_(simulation),
      plots_(plots),
      writer_(out / "tx.pcapng") {
  nic.line_out.bind(line_);
  nic.receipts().bind(*this);
}

void Answers::learn_address(const ReplayFrame& frame, HeldFirmware& firmware) {
  const wire::Pds& pds = frame.parsed.pds;
  if (knows_address_ || !(pds.is_request() || pds.is_control())) return;
  firmware.command(UENIC_SET_ADDRESS, route_to(frame.parsed.ethernet.dst, frame.parsed.ip.dst));
  knows_address_ = true;
}

void Answers::write(const nic::Received& received) {
  const nic::Receipt& receipt = received.receipt;
  if (receipt.arms || receipt.asks) flushed_at_ns_ = received.time_ns + settings_.ack.flush_ns;
  if (const nic::RequestFields* request = received.request) {
    ++counts_.requests;
    if (request->kind == nic::RequestKind::kData) {
      plots_.on_request(received.time_ns, request->spdcid, request->psn, request->marked);
    }
  }
  if (!receipt.replies) return;
  const nic::Reply& reply = receipt.reply;
  ++(reply.nack_code == 0 ? counts_.acks : counts_.nacks);
  if (reply.nack_code == 0) plots_.on_reply(received.time_ns, reply.dpdcid, reply.psn);
  if (reply.nack_code == wire::kNackUnknownConnection && !first_unknown_frame_) {
    first_unknown_frame_ = received.tag;
  }
}

void Answers::take_frame(wire::DescriptorPtr& frame, sc_core::sc_time& delay) {
  wire::WireConfig config = wire_config_of(settings_);
  config.crc = false;
  const sim::Picos elapsed = sim::time_after(delay) - nic_.time_zero();
  elapsed_ns_ = std::max(elapsed_ns_, static_cast<std::int64_t>(elapsed / sim::kNanosecond));
  simulation_.guard([&] {
    writer_.write(source_.first_time_ns() + elapsed_ns_, wire::bytes_of(*frame, config),
                  Direction::kOut);
  });
}

std::vector<std::string> Answers::warnings() const {
  std::vector<std::string> warnings;
  if (first_unknown_frame_ && !settings_.ack.mid_stream) {
    warnings.push_back(fmt::format(
        "{}: requests on connections that no SYN opened were answered with NACKs (first at frame "
        "{}). If the capture starts late, add --set ack.mid_stream=true.",
        source_.name(), *first_unknown_frame_));
  }
  if (settings_.wire.crc && counts_.acks + counts_.nacks != 0) {
    warnings.emplace_back("the NIC appends no CRC trailer, so the frames in tx.pcapng have none.");
  }
  return warnings;
}

}  // namespace uenic::bench
