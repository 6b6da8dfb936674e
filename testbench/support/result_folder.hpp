#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>

namespace uenic::testbench {

/// The name of a result that several commands may write, declared beside the code that does. With a
/// `*` in front, it is the ending of several. Declaring it is all that it takes for start_results()
/// to clear it away.
class ResultName {
 public:
  explicit ResultName(const char* text) noexcept;
  ResultName(const ResultName&) = delete;
  ResultName& operator=(const ResultName&) = delete;

  [[nodiscard]] const char* text() const { return text_; }
  [[nodiscard]] static bool any_fits(std::string_view file_name);

 private:
  static inline const ResultName* latest_ = nullptr;
  const char* text_;
  const ResultName* earlier_;
};

inline std::filesystem::path operator/(const std::filesystem::path& folder,
                                       const ResultName& name) {
  return folder / name.text();
}

inline const ResultName kSummaryName{"summary.json"};
inline const ResultName kReportName{"report.html"};

/// Makes the folder, and keeps other uenic processes from taking it until this one ends. Throws
/// InputError at once if one has.
void take_folder(const std::filesystem::path& folder);

/// Before a command's work. It takes the folder, and refuses one that cannot be written or where a
/// user's file is in the way of summary.json, the report or `names`. Then it removes the earlier
/// results, so that a run which is cut off leaves none, and one that ends has none of
/// another's beside it. Those are uenic's files that have a ResultName, or one of the command's own
/// `names` or `endings`. Throws InputError.
void start_results(const std::filesystem::path& folder, bool with_report,
                   std::initializer_list<const char*> names = {},
                   std::initializer_list<std::string_view> endings = {});

}  // namespace uenic::testbench
