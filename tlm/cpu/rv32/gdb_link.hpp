#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace uenic::cpu {

/// The packets of gdb's remote protocol, over TCP on the loopback address, for one client at a
/// time.
class GdbLink {
 public:
  static constexpr std::size_t kMaxPacketBytes = 0x4000;

  /// Throws StartError if it cannot listen. Port 0 picks a free one.
  explicit GdbLink(std::uint16_t port);
  ~GdbLink();
  GdbLink(const GdbLink&) = delete;
  GdbLink& operator=(const GdbLink&) = delete;

  [[nodiscard]] std::uint16_t port() const { return port_; }
  [[nodiscard]] bool is_connected() const { return client_ >= 0; }

  /// Whether a client has come. A signal to the process ends any wait here, as if the client left.
  bool accept(bool waits);
  void hang_up();

  /// Waits for a packet; nothing once the client is gone.
  std::optional<std::string> receive();
  void send(std::string_view payload);
  /// Whether Ctrl-C has come. It does not wait.
  bool take_interrupt();

 private:
  std::optional<char> next_byte(bool waits);
  void write(std::string_view bytes);

  int listener_ = -1;
  int client_ = -1;
  std::uint16_t port_ = 0;
  std::string input_;
  std::size_t taken_ = 0;  // of input_
  std::string last_sent_;
};

}  // namespace uenic::cpu
