#pragma once

#include <sys/types.h>

#include <boost/json/object.hpp>
#include <boost/json/value.hpp>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/files.hpp"

namespace uenic::test {

/// Headless Chromium, from PATH, driven by the DevTools protocol. It resolves no host name.
/// Throws std::runtime_error if the browser is missing, dies or does not answer.
class Browser {
 public:
  Browser();
  ~Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

  /// Returns once the page has loaded and been painted.
  void open(const std::filesystem::path& page, int width_px = 1280);

  /// The value of a JavaScript expression, or of the promise that it gives.
  boost::json::value evaluate(std::string_view expression);

  /// Real mouse input on the first element that `selector` matches, at fractions of its width.
  void hover(std::string_view selector, double at);
  void drag(std::string_view selector, double from, double to);
  void click(std::string_view selector) { drag(selector, 0.5, 0.5); }

  /// Of the whole page, as PNG.
  void screenshot(const std::filesystem::path& path);

  /// Since open(): script errors, logged errors and warnings, and requests for anything else.
  [[nodiscard]] const std::vector<std::string>& problems() const { return problems_; }

 private:
  void launch();
  void stop();
  void mouse(std::string_view type, std::string_view selector, double at, bool is_held);
  boost::json::object call(std::string_view method, const boost::json::object& params = {});
  boost::json::object receive();
  void note_event(std::string_view method, const boost::json::value& params);
  [[noreturn]] void fail(const std::string& what) const;

  TempDir profile_;
  pid_t pid_ = 0;
  int socket_ = -1;
  std::string received_;
  std::int64_t last_id_ = 0;
  std::string session_;
  bool is_loaded_ = false;
  bool page_requested_ = false;
  std::vector<std::string> problems_;
};

}  // namespace uenic::test
