#include "tlm/wire/ip_address.hpp"

#include <arpa/inet.h>

namespace uenic::wire {

std::optional<IpAddress> IpAddress::parse(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  IpAddress address;
  address.is_v6_ = text.find(':') != std::string_view::npos;
  const int family = address.is_v6_ ? AF_INET6 : AF_INET;
  if (inet_pton(family, std::string(text).c_str(), address.bytes_.data()) != 1) return std::nullopt;
  return address;
}

std::string IpAddress::to_string() const {
  if (!is_v6_) {  // inet_ntop would go through sprintf, and dominate the time to print a frame
    std::string text = std::to_string(bytes_[0]);
    for (const std::uint8_t byte : bytes().subspan(1)) (text += '.') += std::to_string(byte);
    return text;
  }
  std::array<char, INET6_ADDRSTRLEN> text{};
  return inet_ntop(AF_INET6, bytes_.data(), text.data(), text.size());
}

}  // namespace uenic::wire
