#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "testbench/support/output_file.hpp"

namespace uenic::app {

struct Slice {
  std::size_t track = 0;
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  std::string_view name;       ///< it needs no escaping
  std::string_view arguments;  ///< the members of a JSON object
  std::uint64_t flow = 0;      ///< arrows join the slices that share it, in order of time
  bool starts_flow = false;
};

/// Streams the Trace Event Format's JSON. Slices may come in any order. A failure to write surfaces
/// in commit().
class TraceEventFile {
 public:
  TraceEventFile(const std::filesystem::path& path, std::string_view source);

  /// Returns the first of its tracks; the others follow.
  std::size_t add_process(std::string_view name, const std::vector<std::string_view>& tracks);
  void write(const Slice& slice);
  [[nodiscard]] std::uint64_t slices() const { return slices_; }
  void commit();

 private:
  /// The format lets a thread's slices nest but not overlap, and a pipelined block holds several
  /// events at once. So a track has as many threads as it needs.
  struct Row {
    std::uint32_t tid;
    std::uint64_t free_ns;
  };
  struct Track {
    std::uint32_t pid;
    std::string name;
    std::vector<Row> rows;
  };

  Row& add_row(Track& track);
  std::ostream& next_event();

  testbench::OutputFile file_;
  std::vector<Track> tracks_;
  std::uint32_t last_id_ = 0;  // a thread that had a process's id would be taken for its main one
  std::uint64_t slices_ = 0;
  const char* separator_ = "\n";
};

}  // namespace uenic::app
