#include "tests/app/report/browser.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <cctype>
#include <csignal>
#include <cstring>
#include <stdexcept>

namespace uenic::test {
namespace {

namespace json = boost::json;

constexpr int kAnswerTimeoutMs = 120'000;
constexpr int kWindowHeightPx = 900;

std::string file_url(const std::filesystem::path& path) {
  std::string url = "file://";
  for (const char c : std::filesystem::absolute(path).string()) {
    const auto byte = static_cast<unsigned char>(c);
    url += std::isalnum(byte) != 0 || c == '/' ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return url;
}

std::string from_base64(std::string_view digits) {
  namespace it = boost::archive::iterators;
  using Decoder = it::transform_width<it::binary_from_base64<const char*>, 8, 6>;
  std::string bytes(Decoder(digits.data()), Decoder(digits.data() + digits.size()));
  bytes.resize(digits.substr(0, digits.find('=')).size() * 3 / 4);
  return bytes;
}

}  // namespace

Browser::Browser() {
  try {
    launch();
    const json::object tab = call("Target.createTarget", {{"url", "about:blank"}});
    const json::object attached =
        call("Target.attachToTarget", {{"targetId", tab.at("targetId")}, {"flatten", true}});
    session_ = attached.at("sessionId").as_string();
    for (const char* domain : {"Page", "Runtime", "Network", "Log"}) {
      call(fmt::format("{}.enable", domain));
    }
  } catch (...) {
    stop();
    throw;
  }
}

Browser::~Browser() { stop(); }

void Browser::launch() {
  std::vector<std::string> words{"chromium",
                                 "--headless",
                                 "--remote-debugging-pipe",
                                 "--disable-gpu",
                                 "--disable-dev-shm-usage",
                                 "--disable-quic",
                                 "--no-first-run",
                                 "--disable-background-networking",
                                 "--disable-component-update",
                                 "--disable-sync",
                                 "--host-resolver-rules=MAP * ~NOTFOUND",
                                 "--user-data-dir=" + profile_.path().string()};
  if (geteuid() == 0) words.emplace_back("--no-sandbox");  // it refuses to start otherwise
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail("has no socket");
  socket_ = ends[0];
  const std::string log = profile_ / "log";
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, ends[1], 3);  // it reads commands here,
  posix_spawn_file_actions_adddup2(&files, ends[1], 4);  // and answers here
  posix_spawnattr_t own_group;
  posix_spawnattr_init(&own_group);
  posix_spawnattr_setflags(&own_group, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawnp(&pid_, argv[0], &files, &own_group, argv.data(), environ);
  posix_spawnattr_destroy(&own_group);
  posix_spawn_file_actions_destroy(&files);
  close(ends[1]);
  if (error != 0) {
    pid_ = 0;
    fail(fmt::format("cannot be started: {}; install it", std::strerror(error)));
  }
}

// Chromium cleans up and exits when its commands end; the signal is for one that hangs.
void Browser::stop() {
  if (socket_ >= 0) close(socket_);
  if (pid_ == 0) return;
  for (int waited_ms = 0; waited_ms < 5000; waited_ms += 10) {
    if (waitpid(pid_, nullptr, WNOHANG) != 0) return;
    usleep(10'000);
  }
  kill(-pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Browser::open(const std::filesystem::path& page, int width_px) {
  call("Emulation.setDeviceMetricsOverride", {{"width", width_px},
                                              {"height", kWindowHeightPx},
                                              {"deviceScaleFactor", 1},
                                              {"mobile", false}});
  problems_.clear();
  is_loaded_ = page_requested_ = false;
  if (call("Page.navigate", {{"url", file_url(page)}}).contains("errorText")) {
    fail("cannot load " + page.string());
  }
  while (!is_loaded_) receive();
  evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
}

json::value Browser::evaluate(std::string_view expression) {
  const json::object answer =
      call("Runtime.evaluate",
           {{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}});
  if (answer.contains("exceptionDetails")) {
    throw std::runtime_error(
        fmt::format("{} threw {}", expression, serialize(answer.at("result"))));
  }
  const json::value* value = answer.at("result").as_object().if_contains("value");
  return value != nullptr ? *value : json::value();
}

void Browser::hover(std::string_view selector, double at) {
  mouse("mouseMoved", selector, at, /*is_held=*/false);
}

void Browser::drag(std::string_view selector, double from, double to) {
  hover(selector, from);
  mouse("mousePressed", selector, from, /*is_held=*/true);
  mouse("mouseMoved", selector, to, /*is_held=*/true);
  mouse("mouseReleased", selector, to, /*is_held=*/true);
}

void Browser::mouse(std::string_view type, std::string_view selector, double at, bool is_held) {
  const json::value point = evaluate(fmt::format(
      R"({{
        const target = document.querySelector({});
        target.scrollIntoView({{block: 'center'}});
        const box = target.getBoundingClientRect();
        [box.left + box.width * {}, box.top + box.height / 2];
      }})",
      json::serialize(selector), at));
  call("Input.dispatchMouseEvent", {{"type", type},
                                    {"x", point.at(0)},
                                    {"y", point.at(1)},
                                    {"button", is_held ? "left" : "none"},
                                    {"clickCount", 1}});
}

void Browser::screenshot(const std::filesystem::path& path) {
  const json::value page = evaluate(
      "({x: 0, y: 0, scale: 1, width: innerWidth, height: document.documentElement.scrollHeight})");
  const json::object image =
      call("Page.captureScreenshot", {{"clip", page}, {"captureBeyondViewport", true}});
  write_file(path, from_base64(image.at("data").as_string()));
}

json::object Browser::call(std::string_view method, const json::object& params) {
  json::object command{{"id", ++last_id_}, {"method", method}, {"params", params}};
  if (!session_.empty()) command["sessionId"] = session_;
  const std::string text = serialize(command) + '\0';
  if (send(socket_, text.data(), text.size(), MSG_NOSIGNAL) != std::ssize(text)) fail("has ended");

  json::object answer = receive();
  while (answer["id"] != last_id_) answer = receive();
  if (!answer.contains("result")) fail(fmt::format("refused {}: {}", method, serialize(answer)));
  return answer["result"].as_object();
}

json::object Browser::receive() {
  std::array<char, 65536> chunk{};
  while (received_.find('\0') == std::string::npos) {
    pollfd readable{.fd = socket_, .events = POLLIN};
    if (poll(&readable, 1, kAnswerTimeoutMs) != 1) fail("does not answer");
    const ssize_t size = read(socket_, chunk.data(), chunk.size());
    if (size <= 0) fail("has ended");
    received_.append(chunk.data(), static_cast<std::size_t>(size));
  }
  const std::size_t end = received_.find('\0');
  json::object message = json::parse(std::string_view(received_).substr(0, end)).as_object();
  received_.erase(0, end + 1);
  if (message.contains("method"))
    note_event(message.at("method").as_string(), message.at("params"));
  return message;
}

void Browser::note_event(std::string_view method, const json::value& params) {
  const auto add = [&](std::string_view kind, const json::value& detail) {
    problems_.push_back(fmt::format("{}: {}", kind, serialize(detail)));
  };
  const auto is_severe = [](const json::value& level) {
    return level == "error" || level == "warning";
  };
  if (method == "Page.loadEventFired") {
    is_loaded_ = page_requested_;
  } else if (method == "Network.requestWillBeSent") {
    if (page_requested_) add("request", params.at("request").at("url"));
    page_requested_ = true;
  } else if (method == "Runtime.exceptionThrown") {
    add("script error", params.at("exceptionDetails"));
  } else if (method == "Runtime.consoleAPICalled" && is_severe(params.at("type"))) {
    add("console", params.at("args"));
  } else if (method == "Log.entryAdded" && is_severe(params.at("entry").at("level"))) {
    add("log", params.at("entry").at("text"));
  }
}

void Browser::fail(const std::string& what) const {
  const std::filesystem::path log = profile_ / "log";
  throw std::runtime_error(fmt::format("chromium {}\n{}", what, exists(log) ? read_file(log) : ""));
}

}  // namespace uenic::test
