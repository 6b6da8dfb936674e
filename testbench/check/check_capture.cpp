#include "testbench/check/check_capture.hpp"

#include <fmt/core.h>

#include <exception>

#include "testbench/capture/capture_reader.hpp"
#include "testbench/capture/capture_survey.hpp"
#include "testbench/check/rules/frame_rules.hpp"
#include "testbench/check/tap_locator.hpp"
#include "testbench/support/counted.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::testbench {
namespace {

constexpr std::size_t kLocatingFrames = 32768;

/// A capture's UET frames. A corrupt record ends them, so that those before it are still judged.
struct SightingReader {
  std::optional<Sighting> next() {
    try {
      while (const std::optional<CapturedFrame> frame = error ? std::nullopt : capture.next()) {
        frames = frame->number;
        const wire::ParsedFrame parsed =
            wire::parse_frame(frame->bytes, frame->wire_length, config);
        survey.add(*frame, parsed);
        if (!wire::is_uet(parsed.status)) continue;
        const bool is_damaged = check_frame(*frame, parsed, judged, sink);
        if (parsed.status == wire::FrameStatus::kOk) {
          ++readable;
          Sighting sighting(frame->number, frame->time_ns, parsed);
          sighting.damaged = is_damaged;
          return sighting;
        }
        if (unreadable++ == 0) first_unreadable = frames;
      }
    } catch (const InputError&) {
      error = std::current_exception();
    }
    return std::nullopt;
  }

  void throw_any_error() const {
    if (error) std::rethrow_exception(error);
  }

  CaptureReader capture;
  wire::WireConfig config;
  FindingSink sink;
  RuleCounts judged;
  CaptureSurvey survey{config};
  std::uint64_t frames = 0;
  std::uint64_t readable = 0;
  std::uint64_t unreadable = 0;
  std::uint64_t first_unreadable = 0;
  std::exception_ptr error;
};

std::vector<std::string> unjudged_frames(const SightingReader& reader,
                                         const CaptureVerdict& verdict) {
  std::vector<std::string> warnings = reader.survey.warnings(reader.capture.name());
  if (const auto& cut = reader.capture.warning()) warnings.push_back(*cut);
  if (verdict.counts.of_others != 0) {
    warnings.push_back(
        fmt::format("{} neither from nor to {} went unjudged; --nic names another host",
                    counted(verdict.counts.of_others, "UET frame"), verdict.nic.to_string()));
  }
  return warnings;
}

std::vector<std::string> gaps_of(const SightingReader& reader, const CaptureVerdict& verdict,
                                 bool receiver_rules) {
  const CheckerCounts& counts = verdict.counts;
  std::vector<std::string> gaps;
  if (reader.unreadable != 0) {
    gaps.push_back(fmt::format(
        "{}, from frame {} on, could not be judged: malformed, encrypted or cut by the snap "
        "length; uenic decode shows which",
        counted(reader.unreadable, "UET frame"), reader.first_unreadable));
  }
  if (reader.survey.has_wrapped_frames()) {
    gaps.emplace_back("the frames that were not unwrapped could not be judged");
  }
  if (reader.capture.has_doubtful_cuts()) {
    gaps.emplace_back("the frames that end early could not be judged as cut or as damaged");
  }
  if (!gaps.empty()) return gaps;  // which may be why the rest is missing
  if (receiver_rules && counts.receiving == 0) {
    gaps.push_back(
        fmt::format("{} receives no data, so no rule of the receiver was judged; leave "
                    "out --at, or name the receiver with --nic",
                    verdict.nic.to_string()));
  } else if (counts.replies == 0) {
    gaps.emplace_back(
        "no ACK answers a request of this capture, so most rules could not be judged; capture both "
        "directions");
  } else if (receiver_rules && !counts.judged.contains(rule::kAckNotReceived)) {
    gaps.push_back(
        fmt::format("no ACK of {} could be held against what had arrived; capture both "
                    "directions, from a connection's start",
                    verdict.nic.to_string()));
  }
  return gaps;
}

}  // namespace

CaptureVerdict check_capture(const CaptureCheck& request, const FindingSink& sink) {
  std::uint64_t frame_findings = 0;
  SightingReader reader{CaptureReader(request.capture, request.wire), request.wire,
                        [&](const Finding& finding) {
                          ++frame_findings;
                          sink(finding);
                        }};
  std::vector<Sighting> first_frames;
  while (first_frames.size() < kLocatingFrames) {
    const std::optional<Sighting> frame = reader.next();
    if (!frame) break;
    first_frames.push_back(*frame);
  }
  if (first_frames.empty()) {
    reader.throw_any_error();
    throw InputError(fmt::format(
        "{} has no UET frame to check among its {}. {}", reader.capture.name(),
        counted(reader.frames, "frame"),
        reader.unreadable != 0
            ? "uenic decode shows why they cannot be read; a snap length must be 128 or more, and "
              "256 with a tunnel."
            : reader.survey.why_no_uet()));
  }

  CheckerOptions options = request.checker;
  if (request.locates_nic) options.nic = locate_tap(first_frames, options.receiver_rules);
  ProtocolChecker checker(options, sink);
  for (const Sighting& frame : first_frames) checker.observe(frame);
  while (const std::optional<Sighting> frame = reader.next()) checker.observe(*frame);
  checker.finish();
  reader.throw_any_error();
  if (checker.counts().of_others == reader.readable) {
    throw InputError(
        fmt::format("--nic: {} has no UET frame from or to {}. Its first is from {} to {}.",
                    reader.capture.name(), options.nic.to_string(), first_frames[0].src.to_string(),
                    first_frames[0].dst.to_string()));
  }

  CaptureVerdict verdict{options.nic, reader.frames, checker.counts()};
  verdict.warnings = unjudged_frames(reader, verdict);
  verdict.gaps = gaps_of(reader, verdict, options.receiver_rules);
  verdict.counts.findings += frame_findings;
  verdict.counts.judged.merge(reader.judged);
  return verdict;
}

}  // namespace uenic::testbench
