#include "tests/support/scenario_run.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <sstream>

namespace uenic::test {
namespace {

namespace fs = std::filesystem;

Words cells_of(const std::string& line) {
  Words cells;
  std::istringstream in(line + ',');
  for (std::string cell; std::getline(in, cell, ',');) cells.push_back(cell);
  return cells;
}

}  // namespace

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Words set(const Words& assignments) {
  Words words;
  for (const std::string& assignment : assignments)
    words.insert(words.end(), {"--set", assignment});
  return words;
}

fs::path vector_path(std::string_view name) {
  return source_path("vectors/run") / (std::string(name) + ".toml");
}

Csv::Csv(const fs::path& path) {
  std::istringstream in(read_file(path));
  std::string line;
  std::getline(in, line);
  const Words columns = cells_of(line);
  while (std::getline(in, line)) {
    const Words cells = cells_of(line);
    auto& row = rows_.emplace_back();
    for (std::size_t at = 0; at < columns.size(); ++at) row[columns[at]] = cells.at(at);
  }
}

std::string Csv::text(std::size_t row, const std::string& column) const {
  return rows_.at(row).at(column);
}

double Csv::number(std::size_t row, const std::string& column) const {
  return std::stod(text(row, column));
}

std::size_t Csv::find(const std::string& column, std::string_view wanted) const {
  std::size_t row = 0;
  while (text(row, column) != wanted) ++row;
  return row;
}

ScenarioRun::ScenarioRun(const fs::path& scenario, const Words& arguments) {
  Outcome::operator=(run_uenic(Words{"run", scenario, "--out", folder()} + arguments));
}

double ScenarioRun::number(std::string_view key) const {
  return std::stod(summary_value(folder(), key));
}

std::string ScenarioRun::verdict() const {
  const TempDir alone;
  copy(folder_ / "counters.csv", alone.path());
  const Outcome outcome = run_uenic({"diagnose", alone / "counters.csv", "--format", "json"});
  return std::string(boost::json::parse(outcome.out).at("verdict").as_string());
}

std::string summary_value(const fs::path& folder, std::string_view key) {
  const boost::json::value summary = boost::json::parse(read_file(folder / "summary.json"));
  return serialize(summary.at_pointer("/" + std::string(key)));
}

}  // namespace uenic::test
