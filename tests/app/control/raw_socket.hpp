#pragma once

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <filesystem>
#include <string_view>

namespace uenic::test {

/// A socket that follows no protocol.
class RawSocket {
 public:
  explicit RawSocket(const std::filesystem::path& path) {
    path.native().copy(address_.sun_path, sizeof address_.sun_path - 1);
  }
  ~RawSocket() { close(descriptor_); }
  RawSocket(const RawSocket&) = delete;
  RawSocket& operator=(const RawSocket&) = delete;

  bool occupy() { return bind(descriptor_, address(), sizeof address_) == 0; }
  bool say(std::string_view bytes) {
    return connect(descriptor_, address(), sizeof address_) == 0 &&
           send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT) >= 0;
  }

 private:
  [[nodiscard]] const sockaddr* address() const {
    return reinterpret_cast<const sockaddr*>(&address_);
  }

  int descriptor_ = socket(AF_UNIX, SOCK_STREAM, 0);
  sockaddr_un address_{.sun_family = AF_UNIX};
};

}  // namespace uenic::test
