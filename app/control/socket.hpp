#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

// Both ends of the control socket. A connection carries one message each way, ended by a zero byte.
namespace uenic::app {

/// A Unix socket that only its owner can open, and that is removed with this object. No client can
/// make a call wait.
class ControlServer {
 public:
  using Client = std::uint64_t;
  struct Message {
    Client client;
    std::string text;
  };

  /// Replaces a dead socket of this user's. For anything else in its place it throws InputError.
  explicit ControlServer(const std::filesystem::path& path);
  ~ControlServer();
  ControlServer(const ControlServer&) = delete;
  ControlServer& operator=(const ControlServer&) = delete;

  /// The messages that have arrived whole. It may return with none before `patience` is over.
  [[nodiscard]] std::vector<Message> receive(std::chrono::milliseconds patience = {});
  /// Also hangs up. A client that has left is no error.
  void reply(Client client, std::string_view text);

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

/// Sends `message` to the run at `path` and waits for the reply. `patience` is for a socket that is
/// about to appear. Throws InputError.
[[nodiscard]] std::string ask_run(const std::filesystem::path& path, std::string_view message,
                                  std::chrono::milliseconds patience = std::chrono::seconds(2));

}  // namespace uenic::app
