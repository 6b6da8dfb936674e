#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

struct pcap_dumper;

namespace uenic::testbench {

/// Writes Ethernet frames as nanosecond pcap. Every failure is an InputError.
class CaptureWriter {
 public:
  /// Creates or replaces `path`; "-" is standard output.
  explicit CaptureWriter(const std::string& path);

  /// `time_ns` counts from 1970. A `wire_length` above the size of `bytes` records a frame that
  /// was cut by a snap length.
  void write(std::int64_t time_ns, std::span<const std::uint8_t> bytes,
             std::size_t wire_length = 0);

  /// Call this last: the destructor closes too, but cannot report that the disk was full.
  void close();

 private:
  [[noreturn]] void fail_to_write() const;

  std::string name_;
  std::unique_ptr<pcap_dumper, void (*)(pcap_dumper*)> dumper_;
};

}  // namespace uenic::testbench
