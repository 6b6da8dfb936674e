#include "app/decode/decode_printer.hpp"

#include <string_view>

#include "app/decode/jsonl_line.hpp"
#include "testbench/support/counted.hpp"

namespace uenic::app {
namespace {

using wire::FrameStatus;

std::uint64_t& counter_for(DecodeCounts& counts, FrameStatus status) {
  switch (status) {
    case FrameStatus::kOk:
      return counts.uet;
    case FrameStatus::kRoce:
      return counts.roce;
    case FrameStatus::kTruncated:
      return counts.truncated;
    case FrameStatus::kEncrypted:
      return counts.encrypted;
    default:
      return wire::is_malformed(status) ? counts.malformed : counts.other;
  }
}

}  // namespace

std::string DecodeCounts::summary() const {
  std::string text = fmt::format("{}: {} UET", testbench::counted(frames, "frame"), uet);
  if (bad_crc != 0) text += fmt::format(" ({} with a bad CRC)", bad_crc);
  const auto add = [&](std::uint64_t count, std::string_view kind) {
    if (count != 0) text += fmt::format(", {} {}", count, kind);
  };
  add(roce, "RoCEv2");
  if (bad_icrc != 0) text += fmt::format(" ({} with a bad ICRC)", bad_icrc);
  add(malformed, "malformed");
  add(truncated, "truncated by the snap length");
  add(encrypted, "encrypted (skipped)");
  add(other, "other (skipped)");
  return text;
}

void DecodePrinter::print(std::uint64_t number, std::int64_t time_ns,
                          const wire::ParsedFrame& frame) {
  if (counts_.frames++ == 0) first_time_ns_ = time_ns;
  ++counter_for(counts_, frame.status);
  if (frame.status == FrameStatus::kNotUet || frame.status == FrameStatus::kEncrypted) return;
  if (frame.crc_ok && !*frame.crc_ok) {
    ++(frame.status == FrameStatus::kRoce ? counts_.bad_icrc : counts_.bad_crc);
  }

  line_.clear();
  if (options_.format == DecodeFormat::kJsonl) {
    append_jsonl_line(line_, number, time_ns, frame, options_);
  } else {
    table_.append_line(line_, number, time_ns - first_time_ns_, frame, options_);
  }
  out_.write(line_.data(), static_cast<std::streamsize>(line_.size()));
}

}  // namespace uenic::app
