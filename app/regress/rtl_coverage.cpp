#include "app/regress/rtl_coverage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <charconv>
#include <fstream>
#include <tuple>

#include "tlm/config/input_error.hpp"
#include "tlm/config/text.hpp"

namespace uenic::app {
namespace {

// A record is C 'KEY' COUNT, and a key a row of \1NAME\2VALUE.
std::string_view value_in(std::string_view key, std::string_view name) {
  const std::size_t at = key.find(fmt::format("\1{}\2", name));
  if (at == std::string_view::npos) return {};
  key.remove_prefix(at + name.size() + 2);
  return key.substr(0, key.find('\1'));
}

std::uint64_t number_in(std::string_view text) {
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string squeezed(std::string_view line) {
  std::string text(trim(line.substr(0, line.find("//"))));
  text.erase(
      std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
      text.end());
  return text;
}

}  // namespace

RtlCoverage::RtlCoverage(const testbench::RtlSources& sources) {
  for (const testbench::SourceFile& file : sources.files()) {
    boost::split(lines_[file.name.filename()], file.text, [](char c) { return c == '\n'; });
  }
}

RtlCoverage::Known RtlCoverage::describe(std::string_view key) const {
  const std::filesystem::path file = std::filesystem::path(value_in(key, "f")).filename();
  const std::uint64_t line = number_in(value_in(key, "l"));
  const std::string_view page = value_in(key, "page");  // such as v_toggle/fifo__D4
  const std::string_view module = page.substr(page.find('/') + 1);
  CoverPoint point{.name = fmt::format("{}: ", module.substr(0, module.find("__"))),
                   .file = file,
                   .line = line,
                   .column = number_in(value_in(key, "n"))};
  if (page.starts_with("v_toggle")) {
    point.name += value_in(key, "o");
    return {CoverKind::kToggle, point};
  }
  const auto text = lines_.find(file.string());
  if (text != lines_.end() && line - 1 < text->second.size()) {
    point.name += squeezed(text->second[line - 1]);
  }
  point.name += fmt::format(" ({})", value_in(key, "o"));
  return {CoverKind::kLine, point};
}

void RtlCoverage::add(const std::filesystem::path& file) {
  std::ifstream records(file);
  std::string record;
  if (!std::getline(records, record) || !record.starts_with("# SystemC::Coverage")) {
    throw InputError(file.string() + ": not Verilator's coverage. Delete that job's folder.");
  }
  while (std::getline(records, record)) {
    const std::size_t end = record.rfind("' ");
    if (!record.starts_with("C '") || end == std::string::npos) continue;
    const std::string key = record.substr(3, std::min(record.find("\1h\2"), end) - 3);
    auto known = points_.find(key);
    if (known == points_.end()) known = points_.emplace(key, describe(key)).first;
    // Verilator counts either edge, and the first may be no more than a constant's arrival.
    const std::uint64_t needed = known->second.kind == CoverKind::kToggle ? 2 : 1;
    if (number_in(std::string_view(record).substr(end + 2)) >= needed)
      known->second.point.is_hit = true;
  }
}

std::vector<CoverPoint> RtlCoverage::points(CoverKind kind) const {
  std::map<std::tuple<std::string, std::uint64_t, std::uint64_t, std::string>, CoverPoint> merged;
  for (const auto& [key, known] : points_) {
    if (known.kind != kind) continue;
    const CoverPoint& point = known.point;
    merged.try_emplace({point.file, point.line, point.column, point.name}, point)
        .first->second.is_hit |= point.is_hit;
  }
  std::vector<CoverPoint> points;
  points.reserve(merged.size());
  for (auto& [place, point] : merged) points.push_back(std::move(point));
  return points;
}

}  // namespace uenic::app
