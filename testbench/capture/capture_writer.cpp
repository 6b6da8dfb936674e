#include "testbench/capture/capture_writer.hpp"

#include <fmt/core.h>
#include <pcap/pcap.h>
#include <unistd.h>

#include <algorithm>
#include <cassert>
#include <cerrno>
#include <cstring>
#include <limits>
#include <new>

#include "testbench/capture/capture_reader.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::testbench {
namespace {

constexpr int kSnapLength = 262144;  // the most that libpcap reads back

}  // namespace

CaptureWriter::CaptureWriter(const std::string& path)
    : name_(path == "-" ? "standard output" : path), dumper_(nullptr, pcap_dump_close) {
  const std::unique_ptr<pcap_t, void (*)(pcap_t*)> format(
      pcap_open_dead_with_tstamp_precision(DLT_EN10MB, kSnapLength, PCAP_TSTAMP_PRECISION_NANO),
      pcap_close);
  if (!format) throw std::bad_alloc();
  // libpcap closes the stream in the end, so it gets a copy of standard output.
  std::FILE* file = path == "-" ? fdopen(dup(STDOUT_FILENO), "wb") : std::fopen(path.c_str(), "wb");
  if (file != nullptr) dumper_.reset(pcap_dump_fopen(format.get(), file));
  if (!dumper_) fail_to_write();
}

void CaptureWriter::write(std::int64_t time_ns, std::span<const std::uint8_t> bytes,
                          std::size_t wire_length) {
  assert(dumper_);
  const std::int64_t seconds = time_ns / kNsPerSecond;
  if (time_ns < 0 || seconds > std::numeric_limits<std::uint32_t>::max()) {
    throw InputError(fmt::format("{} cannot hold the time {} ns; use one between 1970 and 2106",
                                 name_, time_ns));
  }
  const pcap_pkthdr header{
      .ts = {.tv_sec = seconds, .tv_usec = time_ns % kNsPerSecond},
      .caplen = static_cast<bpf_u_int32>(std::min<std::size_t>(bytes.size(), kSnapLength)),
      .len = static_cast<bpf_u_int32>(std::max(wire_length, bytes.size()))};
  pcap_dump(reinterpret_cast<u_char*>(dumper_.get()), &header, bytes.data());
  if (std::ferror(pcap_dump_file(dumper_.get())) != 0) fail_to_write();
}

void CaptureWriter::close() {
  if (dumper_ && pcap_dump_flush(dumper_.get()) != 0) fail_to_write();
  dumper_.reset();
}

void CaptureWriter::fail_to_write() const {
  throw InputError(fmt::format("{} cannot be written: {}; check the path and the free space", name_,
                               std::strerror(errno)));
}

}  // namespace uenic::testbench
