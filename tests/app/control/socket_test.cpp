#include "app/control/socket.hpp"

#include <sys/stat.h>

#include <catch2/catch.hpp>
#include <future>
#include <list>
#include <thread>

#include "tests/app/control/raw_socket.hpp"
#include "tests/support/files.hpp"

namespace uenic::app {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using namespace std::chrono_literals;

TEST_CASE("The socket is its owner's alone, and is removed", "[socket]") {
  const test::TempDir dir;
  {
    const mode_t old_mask = umask(0);
    const ControlServer server(dir / "s");
    umask(old_mask);
    CHECK(fs::status(dir / "s").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  }
  CHECK_FALSE(fs::exists(dir / "s"));
}

TEST_CASE("Only a dead socket is replaced", "[socket][error]") {
  const test::TempDir dir;
  REQUIRE(test::RawSocket(dir / "s").occupy());
  fs::create_symlink(dir / "s", dir / "link");
  CHECK_THROWS_WITH(ControlServer(dir / "link"), Contains("is no socket"));
  CHECK_THROWS_WITH(ask_run(dir / "s", "", 0ms), Contains("no run is listening"));

  const ControlServer server(dir / "s");
  CHECK_THROWS_WITH(ControlServer(dir / "s"), Contains("is in use"));
  CHECK(fs::is_socket(dir / "s"));

  test::write_file(dir / "file", "text");
  CHECK_THROWS_WITH(ControlServer(dir / "file"), Contains("is no socket"));
  CHECK(test::read_file(dir / "file") == "text");
  CHECK_THROWS_WITH(ControlServer(dir / std::string(108, 'x')), Contains("at most 107 bytes"));
  CHECK_THROWS_WITH(ControlServer(dir / "no/s"), Contains("No such file"));
}

TEST_CASE("A client waits for the socket, and others that stall do not hold it up", "[socket]") {
  const test::TempDir dir;
  auto reply = std::async(std::launch::async, [&] { return ask_run(dir / "s", "ping", 10s); });
  std::this_thread::sleep_for(20ms);
  ControlServer server(dir / "s");
  const auto echo_until = [&](std::future<std::string>& answer) {
    while (answer.wait_for(0ms) != std::future_status::ready) {
      for (const auto& message : server.receive(1ms)) server.reply(message.client, message.text);
    }
    return answer.get();
  };
  CHECK(echo_until(reply) == "ping");

  std::list<test::RawSocket> stalled;
  for (int i = 0; i < 100; ++i) REQUIRE(stalled.emplace_back(dir / "s").say("half a requ"));
  REQUIRE(stalled.emplace_back(dir / "s").say(std::string(100'000, 'x')));
  REQUIRE(test::RawSocket(dir / "s").say({"gone\0", 5}));
  reply = std::async(std::launch::async, [&] { return ask_run(dir / "s", "again"); });
  CHECK(echo_until(reply) == "again");
}

}  // namespace
}  // namespace uenic::app
