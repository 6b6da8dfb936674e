#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "testbench/support/output_file.hpp"
#include "tlm/nic/nic.hpp"

namespace uenic::testbench {

struct EventCounts {
  std::uint64_t connections = 0;
  std::uint64_t packets = 0;  ///< first transmissions
  std::uint64_t acks = 0;
  std::uint64_t nacks = 0;
  std::uint64_t retransmits = 0;
  std::uint64_t sack_retransmits = 0;  ///< among those
  std::uint64_t errors = 0;
  std::uint64_t ignored = 0;
  std::uint64_t outstanding = 0;  ///< packets that still wait for an ACK
};

/// Writes events.jsonl from a NIC's commits.
class EventLog {
 public:
  explicit EventLog(const std::filesystem::path& path) : file_(path) {}

  /// The parser will find this frame short, but it was the capture that cut it.
  void expect_truncated(std::uint64_t frame) { notes_[frame].is_truncated = true; }
  /// This frame is READ data with an error code, which no record of the NIC's holds.
  void expect_failed_read(std::uint64_t frame, wire::Psn psn, std::uint8_t code) {
    notes_[frame].failed_read = FailedRead{psn, code};
  }
  /// `pdcid` is that of the commit's slot, if it has one.
  void write(const nic::Commit& commit, std::uint16_t pdcid);
  /// A peer has closed a connection. The line goes where the event of its frame stands, whether
  /// that commits before or after the receipt.
  void write_close(const nic::Received& received);
  void commit() { file_.commit(); }

  [[nodiscard]] const EventCounts& counts() const { return counts_; }

 private:
  struct FailedRead {
    wire::Psn psn;
    std::uint8_t code;
  };
  /// What is known of a frame before it commits.
  struct Notes {
    bool is_truncated = false;
    std::optional<FailedRead> failed_read;
    std::optional<std::uint16_t> closed_pdcid;
  };

  void write_frame(const nic::Commit& commit, std::uint16_t pdcid);
  void write_response(const nic::Commit& commit, std::uint16_t pdcid, wire::Psn psn,
                      std::uint8_t code);
  void write_ignored(const nic::Commit& commit, std::optional<std::uint16_t> pdcid,
                     std::string_view cause);
  /// `rest` is the further keys, each after a comma.
  template <typename... Values>
  void line(std::string_view event, std::uint64_t time_ns, std::optional<std::uint16_t> pdcid,
            fmt::format_string<Values...> rest, Values&&... values);

  OutputFile file_;
  fmt::memory_buffer line_;
  std::map<std::uint64_t, Notes> notes_;    // by frame
  std::vector<std::uint16_t> outstanding_;  // by slot
  std::set<std::uint16_t> returning_;       // the slots of return directions
  std::uint64_t latest_frame_ = 0;
  EventCounts counts_;
};

}  // namespace uenic::testbench
