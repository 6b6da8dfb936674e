#include "app/decode/decode.hpp"

#include <algorithm>
#include <deque>
#include <vector>

#include <fmt/core.h>
#include "app/decode/ses_fields.hpp"
#include "testbench/capture/capture_reader.hpp"
#include "testbench/capture/capture_survey.hpp"
#include "testbench/cosim/cycle_rig.hpp"
#include "tlm/blocks/receive/ack_parser_rules.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::app {
namespace {

using wire::FrameStatus;

/// Replaces what the model's parser found by what the RTL's did.
void overrule(wire::ParsedFrame& frame, const model::AckFields& rtl) {
  switch (rtl.verdict) {
    case model::FrameVerdict::kAck:
    case model::FrameVerdict::kNack:
      frame.status = FrameStatus::kOk;
      frame.pds = model::pds_of(rtl);
      break;
    case model::FrameVerdict::kCutFrame:
      if (frame.status != FrameStatus::kTruncated) frame.status = FrameStatus::kCutFrame;
      break;
    case model::FrameVerdict::kShortHeader:
      frame.status = FrameStatus::kShortHeader;
      break;
    case model::FrameVerdict::kBadType:
      frame.status = FrameStatus::kBadType;
      break;
    case model::FrameVerdict::kEncrypted:
      frame.status = FrameStatus::kEncrypted;
      break;
    case model::FrameVerdict::kTrimmed:
      break;
    default:  // it reads no requests, and leaves them, RoCEv2 and damaged packets to the model
      if (frame.status != FrameStatus::kRoce && frame.damage == wire::Damage::kNone &&
          (frame.status != FrameStatus::kOk || frame.pds.is_ack() || frame.pds.is_nack())) {
        frame.status = FrameStatus::kNotUet;
      }
  }
}

class RtlDecoder : private testbench::RtlObserver {
 public:
  RtlDecoder(const testbench::RunOptions& run, DecodePrinter& printer)
      : printer_(printer),
        rig_(testbench::rtl_setup_of(run), run.engine == testbench::Engine::kCosim) {
    rig_.harness().add_observer(*this);
  }

  testbench::CycleRig& rig() { return rig_; }

  void decode(const testbench::CapturedFrame& captured, const wire::ParsedFrame& parsed) {
    rig_.harness().frames().push(testbench::frame_on_wire(captured.bytes, captured.wire_length,
                                                          parsed.status, captured.number));
    const auto shown = parsed.payload.first(std::min(parsed.payload.size(), kShownDataBytes));
    in_flight_.push_back({captured.time_ns, parsed, {shown.begin(), shown.end()}});
    while (rig_.harness().frames().queued() != 0) rig_.step();
  }

 private:
  struct Pending {
    std::int64_t time_ns;
    wire::ParsedFrame parsed;
    std::vector<std::uint8_t> data;  // as the reader reuses the frame's bytes
  };

  void on_commit(const testbench::RtlCommit& commit) override {
    if (!commit.frame) return;
    auto& [time_ns, parsed, data] = in_flight_.front();
    parsed.payload = data;
    overrule(parsed, commit.fields);
    printer_.print(commit.tag, time_ns, parsed);
    in_flight_.pop_front();
  }

  DecodePrinter& printer_;
  testbench::CycleRig rig_;
  std::deque<Pending> in_flight_;
};

template <typename Use>
void for_each_frame(testbench::CaptureReader& reader, const testbench::RunOptions& run,
                    const std::ostream& out, DecodeResult& result, Use use) {
  const wire::WireConfig config = config::wire_config_of(run.settings);
  testbench::CaptureSurvey survey(config);
  bool has_transport = false;
  while (const std::optional<testbench::CapturedFrame> frame = reader.next()) {
    const wire::ParsedFrame parsed = wire::parse_frame(frame->bytes, frame->wire_length, config);
    use(*frame, parsed);
    if (!out) return;  // the caller reports it
    if (parsed.status != FrameStatus::kNotUet) has_transport = true;
    if (!has_transport) survey.add(*frame, parsed);
  }
  result.warning = reader.warning();
  if (has_transport || result.warning) return;
  result.warning =
      fmt::format("{} has no UET or RoCEv2 frame. {}", reader.name(), survey.why_no_uet());
}

void decode_with_rtl(testbench::CaptureReader& reader, const testbench::RunOptions& run,
                     DecodePrinter& printer, const std::ostream& out, DecodeResult& result) {
  RtlDecoder decoder(run, printer);
  testbench::CycleRig& rig = decoder.rig();
  try {
    const uenic_config config = config::firmware_config_of(run.settings);
    uenic_boot(rig.bus(), &config);
    try {
      for_each_frame(reader, run, out, result, [&](const auto& captured, const auto& parsed) {
        decoder.decode(captured, parsed);
      });
    } catch (const InputError&) {
      rig.finish();  // the frames before a corrupt record still count
      throw;
    }
    rig.finish();
  } catch (const testbench::Mismatch& mismatch) {
    result.record(mismatch, rig.harness(), run);
  }
  result.compared = rig.compared();
}

}  // namespace

DecodeResult decode(const std::string& capture, const testbench::RunOptions& run,
                    const DecodeOptions& options, std::ostream& out) {
  testbench::CaptureReader reader(capture, config::wire_config_of(run.settings));
  DecodePrinter printer(out, options);
  DecodeResult result;
  if (run.engine == testbench::Engine::kTlm) {
    for_each_frame(reader, run, out, result, [&](const auto& captured, const auto& parsed) {
      printer.print(captured.number, captured.time_ns, parsed);
    });
  } else {
    decode_with_rtl(reader, run, printer, out, result);
  }
  result.counts = printer.counts();
  return result;
}

}  // namespace uenic::app
