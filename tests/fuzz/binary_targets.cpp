// Frames and captures.

#include <zlib.h>

#include <sstream>

#include "app/decode/decode_printer.hpp"
#include "testbench/capture/capture_reader.hpp"
#include "testbench/capture/link_layer.hpp"
#include "testbench/capture/pcapng_writer.hpp"
#include "testbench/check/check_capture.hpp"
#include "testbench/trace_text/compile_trace.hpp"
#include "tests/fuzz/target.hpp"
#include "tlm/wire/build.hpp"
#include "tlm/wire/npm.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::fuzz {
namespace {

std::span<const std::uint8_t> as_octets(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

void print_in_both_formats(std::int64_t time_ns, const wire::ParsedFrame& frame) {
  for (const auto format : {app::DecodeFormat::kTable, app::DecodeFormat::kJsonl}) {
    std::ostringstream out;
    app::DecodePrinter(out, {format, true, true}).print(1, time_ns, frame);
  }
}

// The first byte has the link layer in bits 2:0, whether there is a CRC trailer in bit 3, and how
// much a snap length cut off in the rest.
void fuzz_frame(std::string_view input) {
  if (input.empty()) return;
  const unsigned choices = as_octets(input).front();
  const auto link = std::min(choices % 8, static_cast<unsigned>(testbench::LinkLayer::kLoopback));
  testbench::CapturedFrame frame{1, 0, as_octets(input.substr(1)),
                                 input.size() - 1 + (choices & ~15U)};
  std::vector<std::uint8_t> storage;
  testbench::convert_to_ethernet(static_cast<testbench::LinkLayer>(link), frame, storage);

  const wire::WireConfig config{.crc = (choices & 8) != 0};
  const wire::ParsedFrame parsed = wire::parse_frame(frame.bytes, frame.wire_length, config);
  require(parsed.payload.empty() || (parsed.payload.data() >= frame.bytes.data() &&
                                     &parsed.payload.back() <= &frame.bytes.back()),
          "the payload lies in the frame");
  print_in_both_formats(0, parsed);
  if (const auto report = parsed.is_npm ? wire::parse_npm(parsed.payload) : std::nullopt) {
    require(wire::parse_npm(wire::build_npm(*report)) == report, "a report survives rebuilding");
  }
  wire::descriptor_of(frame.bytes, config);
}

std::filesystem::path compiled(const std::filesystem::path& trace) {
  std::filesystem::path capture = scratch_path("seed.pcap");
  testbench::compile_trace(trace, capture);
  return capture;
}

Seeds frame_seeds() {
  constexpr int kFramesOfATrace = 12;
  Seeds seeds;
  const auto add = [&seeds](std::span<const std::uint8_t> frame) {
    seeds.push_back('\0' + std::string(frame.begin(), frame.end()));
  };
  for (const auto& trace : vector_paths("replay", ".trace")) {
    testbench::CaptureReader reader(compiled(trace));
    for (int i = 0; i < kFramesOfATrace; ++i) {
      if (const auto frame = reader.next()) add(frame->bytes);
    }
  }
  const wire::ParsedFrame packet = wire::parse_frame(as_octets(seeds.front()).subspan(1));
  const auto report = wire::build_npm({.records = {{}, {}}});
  add(wire::build_npm_frame(packet, report));
  // Any UDP payload to its port is RoCEv2.
  add(wire::build_npm_frame(packet, report, {.npm_port = wire::kRoceUdpPort}));
  return seeds;
}

// As `uenic decode` and `uenic check` read it.
void fuzz_capture(std::string_view input) {
  const std::string path = as_file("input.pcap", input);
  std::ostringstream out;
  app::DecodePrinter printer(out, {.all_fields = true});
  testbench::CaptureReader reader(path);
  while (const auto frame = reader.next()) {
    require(frame->wire_length >= frame->bytes.size(), "no more was captured than there was");
    printer.print(frame->number, frame->time_ns,
                  wire::parse_frame(frame->bytes, frame->wire_length));
  }
  testbench::CaptureCheck request{path};
  request.checker.receiver_rules = input.size() % 2 == 0;
  testbench::check_capture(request, [](const testbench::Finding&) {});
}

std::string as_pcapng(const std::filesystem::path& capture) {
  testbench::PcapngWriter writer(scratch_path("seed.pcapng"));
  testbench::CaptureReader reader(capture);
  while (const auto frame = reader.next()) {
    writer.write(frame->time_ns, frame->bytes, testbench::Direction::kIn);
  }
  writer.commit();
  return contents_of(scratch_path("seed.pcapng"));
}

std::string as_gzip(std::string_view bytes) {
  gzFile file = gzopen(scratch_path("seed.gz").c_str(), "wb");
  gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
  gzclose(file);
  return contents_of(scratch_path("seed.gz"));
}

Seeds capture_seeds() {
  Seeds seeds;
  for (const auto& trace : vector_paths("replay", ".trace")) {
    const std::filesystem::path capture = compiled(trace);
    seeds.insert(seeds.end(), {contents_of(capture), as_pcapng(capture)});
  }
  constexpr std::size_t kLongestBytes = 16'384;  // a longer one makes for few runs
  std::erase_if(seeds, [](const std::string& seed) { return seed.size() > kLongestBytes; });
  seeds.push_back(as_gzip(seeds.front()));
  return seeds;
}

}  // namespace

std::vector<Target> binary_targets() {
  return {{"frame", 600'000, fuzz_frame, frame_seeds},
          {"capture", 20'000, fuzz_capture, capture_seeds}};
}

}  // namespace uenic::fuzz
