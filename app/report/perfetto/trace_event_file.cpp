#include "app/report/perfetto/trace_event_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/report/json_text.hpp"

namespace uenic::app {
namespace {

/// The format's unit is the microsecond.
std::string trace_time(std::uint64_t ns) { return fmt::format("{}.{:03}", ns / 1000, ns % 1000); }

}  // namespace

TraceEventFile::TraceEventFile(const std::filesystem::path& path, std::string_view source)
    : file_(path) {
  file_.write(fmt::format(
      R"({{"displayTimeUnit":"ns","otherData":{{"format_version":1,"source":{}}},"traceEvents":[)",
      json_text(source)));
}

std::size_t TraceEventFile::add_process(std::string_view name,
                                        const std::vector<std::string_view>& tracks) {
  const std::uint32_t pid = ++last_id_;
  next_event() << fmt::format(R"({{"ph":"M","name":"process_name","pid":{},"args":{{"name":{}}}}})",
                              pid, json_text(name));
  const std::size_t first = tracks_.size();
  for (const std::string_view track : tracks) {
    // Viewers sort by name.
    tracks_.push_back({pid, fmt::format("{:02} {}", tracks_.size() - first + 1, track)});
  }
  return first;
}

void TraceEventFile::write(const Slice& slice) {
  Track& track = tracks_[slice.track];
  const auto free = std::ranges::find_if(
      track.rows, [&](const Row& known) { return known.free_ns <= slice.start_ns; });
  Row& row = free != track.rows.end() ? *free : add_row(track);
  row.free_ns = slice.end_ns;
  ++slices_;
  next_event() << fmt::format(
      R"({{"ph":"X","name":"{}","pid":{},"tid":{},"ts":{},"dur":{},"bind_id":"{:#x}",)"
      R"("flow_in":{},"flow_out":true,"args":{{{}}}}})",
      slice.name, track.pid, row.tid, trace_time(slice.start_ns),
      trace_time(slice.end_ns - slice.start_ns), slice.flow, !slice.starts_flow, slice.arguments);
}

void TraceEventFile::commit() {
  file_.write("\n]}\n");
  file_.commit();
}

TraceEventFile::Row& TraceEventFile::add_row(Track& track) {
  const std::uint32_t tid = ++last_id_;
  next_event() << fmt::format(
      R"({{"ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":{}}}}})", track.pid, tid,
      json_text(track.name));
  return track.rows.emplace_back(Row{tid, 0});
}

std::ostream& TraceEventFile::next_event() {
  return file_.stream() << std::exchange(separator_, ",\n");
}

}  // namespace uenic::app
