#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace uenic::test {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second);
/// `--set` before each.
Words set(const Words& assignments);
/// The file `name`.toml of vectors/run.
std::filesystem::path vector_path(std::string_view name);

/// A scenario in a temporary file.
struct ScenarioFile {
  explicit ScenarioFile(std::string_view text) { write_file(path, text); }

  TempDir folder;
  std::filesystem::path path = folder / "a.toml";
};

/// The rows of a CSV file, by column name.
class Csv {
 public:
  explicit Csv(const std::filesystem::path& path);

  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  [[nodiscard]] std::string text(std::size_t row, const std::string& column) const;
  [[nodiscard]] double number(std::size_t row, const std::string& column) const;
  /// The first row with that text in the column. Throws std::out_of_range if there is none.
  [[nodiscard]] std::size_t find(const std::string& column, std::string_view wanted) const;

 private:
  std::vector<std::map<std::string, std::string>> rows_;
};

/// One `uenic run`, with an --out of its own.
class ScenarioRun : public Outcome {
 public:
  explicit ScenarioRun(const std::filesystem::path& scenario, const Words& arguments = {});

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }
  [[nodiscard]] Csv flows() const { return Csv(folder_ / "flows.csv"); }
  [[nodiscard]] Csv counters() const { return Csv(folder_ / "counters.csv"); }
  /// From summary.json; see summary_value().
  [[nodiscard]] double number(std::string_view key) const;
  /// What `uenic diagnose` makes of counters.csv, away from the other results.
  [[nodiscard]] std::string verdict() const;

 private:
  TempDir folder_;
};

/// A value of the folder's summary.json, as JSON. Nested keys are joined by a slash.
std::string summary_value(const std::filesystem::path& folder, std::string_view key);

}  // namespace uenic::test
