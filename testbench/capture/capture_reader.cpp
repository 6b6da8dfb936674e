#include "testbench/capture/capture_reader.hpp"

#include <fmt/core.h>
#include <pcap/pcap.h>

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>
#include <utility>
#include <vector>

#include "testbench/capture/input_stream.hpp"
#include "testbench/capture/link_layer.hpp"
#include "testbench/capture/mirror_cuts.hpp"
#include "testbench/capture/pcapng_interfaces.hpp"
#include "testbench/capture/tunnels.hpp"
#include "testbench/support/counted.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::testbench {
namespace {

using namespace std::string_view_literals;

// Leaves room for a fraction of up to 32 bits.
constexpr std::int64_t kLastSecond = std::numeric_limits<std::int64_t>::max() / kNsPerSecond - 5;

constexpr std::array kCaptureMagics{"\xD4\xC3\xB2\xA1"sv, "\xA1\xB2\xC3\xD4"sv,
                                    "\x4D\x3C\xB2\xA1"sv, "\xA1\xB2\x3C\x4D"sv, "\n\r\r\n"sv};

/// Files that are mistaken for captures: their first bytes, and what to tell the user.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kOtherFormats{{
    {"\x28\xB5\x2F\xFD", "it is compressed with zstd; pipe it through `zstd -dc` and read `-`"},
    {"\xFD\x37zXZ", "it is compressed with xz; pipe it through `xz -dc` and read `-`"},
    {"BZh", "it is compressed with bzip2 (bz2); pipe it through `bzip2 -dc` and read `-`"},
    {"\x04\x22\x4D\x18", "it is compressed with lz4; pipe it through `lz4 -dc` and read `-`"},
    {"\x1F\x8B", "it is gzipped twice; pipe it through `gzip -dc` and read `-`"},
    {"PK\x03\x04", "it is a zip archive; unzip it first"},
}};

bool looks_like_text(std::string_view head) {
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) return true;  // UTF-16
  return std::ranges::all_of(
      head, [](unsigned char c) { return c >= ' ' || c == '\t' || c == '\n' || c == '\r'; });
}

std::string_view describe_other_format(std::string_view head) {
  for (const auto& [magic, advice] : kOtherFormats) {
    if (head.starts_with(magic)) return advice;
  }
  return looks_like_text(head) ? "it is text; give a pcap or pcapng file"
                               : "it has no pcap or pcapng header; save it in one of those formats";
}

/// The rest of a sentence that starts with the file's name.
std::string explain_open_failure(const InputStream& stream, bool reached_end,
                                 std::string_view pcap_error) {
  const std::string_view head = stream.head();
  const auto starts_head = [&](std::string_view magic) { return head.starts_with(magic); };
  const bool has_magic = std::ranges::any_of(kCaptureMagics, starts_head);
  if (!stream.error().empty()) {
    return fmt::format("cannot be read: {}; copy or record it again", stream.error());
  }
  if ((has_magic && reached_end) || (head.size() < 4 && stream.gzip_cut())) {
    return "is cut short inside its file header; copy or record it again";
  }
  if (head.empty()) return "is empty; give a pcap or pcapng file";
  if (!has_magic) return fmt::format("is not a capture: {}", describe_other_format(head));
  return fmt::format("has a corrupt file header ({}); copy or record it again", pcap_error);
}

std::string explain_read_failure(const InputStream& stream, std::string_view pcap_error) {
  if (!stream.error().empty()) {
    return fmt::format("cannot be read: {}; copy or record the file again", stream.error());
  }
  return fmt::format("is corrupt ({}); copy or record the file again", pcap_error);
}

[[noreturn]] void refuse_link_type(const std::string& name, int link_type) {
  throw InputError(
      fmt::format("{} has the unsupported link type {}; record it as Ethernet, Linux cooked, "
                  "raw IP or loopback",
                  name, pcap_datalink_val_to_description_or_dlt(link_type)));
}

std::optional<std::int64_t> time_ns_of(const timeval& stamp) {
  std::int64_t seconds = stamp.tv_sec;
  // pcap's seconds are unsigned, but libpcap sign-extends them, which shows from 2038 on.
  if (seconds < 0 && seconds >= std::numeric_limits<std::int32_t>::min()) seconds += 1LL << 32;
  const std::int64_t fraction_ns = static_cast<std::uint32_t>(stamp.tv_usec);
  if (seconds < 0 || seconds > kLastSecond) return std::nullopt;
  return seconds * kNsPerSecond + fraction_ns;
}

}  // namespace

struct CaptureReader::Source {
  explicit Source(const std::string& path) : stream(path) {}

  InputStream stream;
  std::unique_ptr<pcap_t, void (*)(pcap_t*)> pcap{nullptr, pcap_close};
  PcapngInterfaces interfaces;
  std::uint64_t unsupported_frames = 0;
  int unsupported_link_type = 0;
  std::vector<std::uint8_t> converted;
  MirrorCuts cuts;
};

CaptureReader::CaptureReader(const std::string& path, const wire::WireConfig& config)
    : name_(path == "-" ? "standard input" : path),
      config_(config),
      source_(std::make_unique<Source>(path)) {
  std::array<char, PCAP_ERRBUF_SIZE> error{};
  std::FILE* file = source_->stream.open_stdio(
      [this](std::span<char> bytes) { source_->interfaces.disguise(bytes); });
  source_->pcap.reset(
      pcap_fopen_offline_with_tstamp_precision(file, PCAP_TSTAMP_PRECISION_NANO, error.data()));
  if (!source_->pcap) {
    const bool reached_end = std::feof(file) != 0;
    std::fclose(file);  // libpcap takes the stream over only on success
    // A pcapng file without frames need not describe an interface, though libpcap wants one.
    if (reached_end && source_->interfaces.ends_without_any() && !source_->stream.gzip_cut()) {
      source_.reset();
      return;
    }
    throw InputError(name_ + ' ' +
                     explain_open_failure(source_->stream, reached_end, error.data()));
  }

  const int dlt = pcap_datalink(source_->pcap.get());
  if (!link_layer_of(dlt)) refuse_link_type(name_, dlt);
}

CaptureReader::~CaptureReader() = default;

void CaptureReader::read_ethernet(CapturedFrame& frame) {
  constexpr int kMostTunnels = 8;
  const std::size_t recorded_bytes = frame.wire_length;
  for (int depth = 0; depth < kMostTunnels && unwrap(config_, frame, source_->converted); ++depth) {
    convert_to_ethernet(LinkLayer::kEthernet, frame, source_->converted);
  }
  source_->cuts.restore(config_, frame, recorded_bytes);
}

void CaptureReader::add_warning(const std::string& text) {
  warning_ = fmt::format("{}{} {}", warning_ ? *warning_ + ". " : "", name_, text);
}

std::optional<CapturedFrame> CaptureReader::next() {
  if (!source_) return std::nullopt;
  const std::uint64_t number = frames_ + 1;
  pcap_t* pcap = source_->pcap.get();
  pcap_pkthdr* header = nullptr;
  const u_char* data = nullptr;
  const int status = pcap_next_ex(pcap, &header, &data);

  if (status == 1) {
    const std::optional<std::int64_t> time_ns = time_ns_of(header->ts);
    if (!time_ns) {
      throw InputError(fmt::format(
          "{}: frame {} is corrupt (its time is not between 1970 and 2262); copy or record the "
          "file again",
          name_, number));
    }
    CapturedFrame frame{.number = ++frames_,
                        .time_ns = *time_ns,
                        .bytes = {data, header->caplen},
                        .wire_length = std::max(header->len, header->caplen)};
    const int link_type = source_->interfaces.take_link_type().value_or(pcap_datalink(pcap));
    if (const std::optional<LinkLayer> link = link_layer_of(link_type)) {
      convert_to_ethernet(*link, frame, source_->converted);
      read_ethernet(frame);
    } else {
      frame.bytes = {};
      ++source_->unsupported_frames;
      source_->unsupported_link_type = link_type;
    }
    return frame;
  }

  // libpcap gives a cut and a corrupt record the same status, but only a cut runs into the end.
  if (status == PCAP_ERROR && std::feof(pcap_file(pcap)) == 0) {
    throw InputError(fmt::format("{}: frame {} {}", name_, number,
                                 explain_read_failure(source_->stream, pcap_geterr(pcap))));
  }
  if (status == PCAP_ERROR || source_->stream.gzip_cut()) {
    add_warning(
        fmt::format("is cut short at record {}; only the frames before it were read", number));
  }
  if (const std::uint64_t skipped = source_->unsupported_frames; skipped != 0) {
    if (skipped == frames_) refuse_link_type(name_, source_->unsupported_link_type);
    add_warning(
        fmt::format("has {} of an unsupported link type, such as {}; only the others were read",
                    counted(skipped, "frame"),
                    pcap_datalink_val_to_description_or_dlt(source_->unsupported_link_type)));
  }
  if (const std::optional<std::string> cuts = source_->cuts.warning()) add_warning(*cuts);
  has_doubtful_cuts_ = source_->cuts.is_in_doubt();
  source_.reset();
  return std::nullopt;
}

}  // namespace uenic::testbench
