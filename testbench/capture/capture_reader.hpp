#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "tlm/wire/packet.hpp"

namespace uenic::testbench {

inline constexpr std::int64_t kNsPerSecond = 1'000'000'000;

struct CapturedFrame {
  std::uint64_t number = 0;  ///< position in the file, from 1
  std::int64_t time_ns = 0;  ///< since 1970; rebase it before converting to picoseconds
  /// An Ethernet frame whatever the file's link type, or empty if that is unsupported.
  /// Valid until the reader's next call.
  std::span<const std::uint8_t> bytes;
  std::size_t wire_length = 0;  ///< before the snap length cut it; at least bytes.size()
};

/// Streams the frames of a pcap or pcapng file, gzipped or not, in constant memory.
/// Every failure is an InputError.
class CaptureReader {
 public:
  /// `path` is a file, a FIFO, or "-" for standard input. Tunnels are unwrapped, but for those
  /// whose port or protocol number `config` gives UET.
  explicit CaptureReader(const std::string& path, const wire::WireConfig& config = {});
  ~CaptureReader();
  CaptureReader(const CaptureReader&) = delete;
  CaptureReader& operator=(const CaptureReader&) = delete;

  /// Nothing at the end of the capture, or where it was cut short.
  std::optional<CapturedFrame> next();

  /// Once next() has returned nothing: a line for the user if a part could not be read.
  [[nodiscard]] const std::optional<std::string>& warning() const { return warning_; }

  /// Likewise: whether frames that were read as cut by a mirror may be damaged instead.
  [[nodiscard]] bool has_doubtful_cuts() const { return has_doubtful_cuts_; }

  /// The path, or "standard input", for messages.
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  struct Source;

  void read_ethernet(CapturedFrame& frame);
  void add_warning(const std::string& text);

  std::string name_;
  wire::WireConfig config_;
  std::unique_ptr<Source> source_;  // null after the last frame
  std::uint64_t frames_ = 0;
  std::optional<std::string> warning_;
  bool has_doubtful_cuts_ = false;
};

}  // namespace uenic::testbench
