#include "tlm/cpu/rv32/gdb_link.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <strings.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "tlm/cpu/start_error.hpp"

namespace uenic::cpu {
namespace {

constexpr char kCtrlC = 3;
constexpr int kLastAckMs = 1000;

std::string checksum_of(std::string_view payload) {
  unsigned sum = 0;
  for (const char byte : payload) sum += static_cast<unsigned char>(byte);
  return fmt::format("{:02x}", sum % 256);
}

bool is_readable(int socket, int timeout_ms) {
  pollfd request{socket, POLLIN, 0};
  return ::poll(&request, 1, timeout_ms) > 0;
}

void turn_on(int socket, int level, int option) {
  const int on = 1;
  setsockopt(socket, level, option, &on, sizeof on);
}

}  // namespace

GdbLink::GdbLink(std::uint16_t port)
    : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
  sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t length = sizeof address;
  if (listener_ >= 0) turn_on(listener_, SOL_SOCKET, SO_REUSEADDR);
  if (listener_ < 0 || bind(listener_, generic, length) != 0 || listen(listener_, 1) != 0 ||
      getsockname(listener_, generic, &length) != 0) {
    const std::string reason = std::strerror(errno);
    close(listener_);
    throw StartError(fmt::format(
        "cannot listen for gdb on 127.0.0.1:{}: {}; choose another port, or 0 for a free one", port,
        reason));
  }
  port_ = ntohs(address.sin_port);
}

GdbLink::~GdbLink() {
  hang_up();
  close(listener_);
}

bool GdbLink::accept(bool waits) {
  if (!is_readable(listener_, waits ? -1 : 0)) return false;
  client_ = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
  if (is_connected()) turn_on(client_, IPPROTO_TCP, TCP_NODELAY);
  return is_connected();
}

void GdbLink::hang_up() {
  if (!is_connected()) return;
  // gdb reports an error if it cannot acknowledge the last packet.
  std::array<char, 64> ignored{};
  if (!last_sent_.empty() && is_readable(client_, kLastAckMs)) {
    recv(client_, ignored.data(), ignored.size(), 0);
  }
  close(client_);
  client_ = -1;
  input_.clear();
  taken_ = 0;
  last_sent_.clear();
}

std::optional<char> GdbLink::next_byte(bool waits) {
  if (!is_connected()) return std::nullopt;
  if (taken_ == input_.size()) {
    const bool has_news = is_readable(client_, waits ? -1 : 0);
    if (!has_news && !waits) return std::nullopt;
    input_.resize(kMaxPacketBytes);
    const ssize_t bytes = has_news ? recv(client_, input_.data(), input_.size(), 0) : 0;
    if (bytes <= 0) {
      last_sent_.clear();
      hang_up();
      return std::nullopt;
    }
    input_.resize(static_cast<std::size_t>(bytes));
    taken_ = 0;
  }
  return input_[taken_++];
}

std::optional<std::string> GdbLink::receive() {
  while (auto byte = next_byte(true)) {
    if (*byte == '+') last_sent_.clear();
    if (*byte == '-') write(last_sent_);
    if (*byte != '$') continue;

    std::string payload;
    while ((byte = next_byte(true)) && *byte != '#') {
      if (payload.size() <= kMaxPacketBytes) payload += *byte;
    }
    const std::string sum{next_byte(true).value_or(' '), next_byte(true).value_or(' ')};
    const bool is_whole = payload.size() <= kMaxPacketBytes &&
                          strcasecmp(sum.c_str(), checksum_of(payload).c_str()) == 0;
    write(is_whole ? "+" : "-");
    if (is_whole) return payload;
  }
  return std::nullopt;
}

void GdbLink::send(std::string_view payload) {
  last_sent_ = fmt::format("${}#{}", payload, checksum_of(payload));
  write(last_sent_);
}

bool GdbLink::take_interrupt() {
  while (const auto byte = next_byte(false)) {
    if (*byte == kCtrlC) return true;
  }
  return false;
}

// A client that has gone shows at the next read.
void GdbLink::write(std::string_view bytes) {
  while (is_connected() && !bytes.empty()) {
    const ssize_t sent = ::send(client_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent <= 0) return;
    bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
}

}  // namespace uenic::cpu
