#include "testbench/trace_text/parse_connection.hpp"

#include <fmt/core.h>

#include <utility>

#include "tlm/config/input_error.hpp"
#include "tlm/config/text.hpp"

namespace uenic::testbench::trace {
namespace {

constexpr wire::MacAddress kNicMac{0x02, 0, 0, 0, 0, 0x01};
constexpr wire::MacAddress kPeerMac{0x02, 0, 0, 0, 0, 0x02};
constexpr std::uint16_t kFirstEphemeralPort = 0xC000;

wire::IpAddress take_address(Line& line, std::string_view name, const char* fallback) {
  const std::string text = line.take_option(name).value_or(fallback);
  if (const auto address = wire::IpAddress::parse(text)) return *address;
  throw InputError(fmt::format("{}: {} is not an IP address; write one like 10.0.0.1 or fd00::1",
                               name, in_quotes(text)));
}

wire::IpHeader take_addresses(Line& line) {
  const bool v6 = line.take_flag("ipv6");
  const wire::IpHeader ip{.src = take_address(line, "nic", v6 ? "fd00::1" : "10.0.0.1"),
                          .dst = take_address(line, "peer", v6 ? "fd00::2" : "10.0.0.2")};
  if (ip.src.is_v6() != ip.dst.is_v6() || (v6 && !ip.src.is_v6())) {
    throw InputError("IPv4 and IPv6 are mixed; give nic and peer in one version");
  }
  if (ip.src == ip.dst) throw InputError("nic and peer are the same address; change one");
  return ip;
}

wire::EthernetHeader take_tags(Line& line) {
  wire::EthernetHeader ethernet{.dst = kPeerMac, .src = kNicMac};
  const auto list = line.take_option("vlan");
  if (!list) return ethernet;
  for (const std::string_view id : split_list(*list)) {
    if (ethernet.vlan_count == ethernet.vlans.size()) {
      throw InputError("vlan has more than two tags; give one, or the outer and the inner");
    }
    ethernet.vlans[ethernet.vlan_count++].tci =
        static_cast<std::uint16_t>(parse_within(id, "vlan", 0, 4095));
  }
  if (ethernet.vlan_count == 2) ethernet.vlans[0].tpid = wire::kTpidService;
  return ethernet;
}

Connection return_direction(std::string name, const Connection& forward, std::size_t index) {
  if (forward.forward) {
    throw InputError(
        fmt::format("returns: {} is itself a return direction; name the connection that opens",
                    in_quotes(forward.name)));
  }
  Connection c = forward;
  c.name = std::move(name);
  c.forward = index;
  c.midstream = true;
  std::swap(c.id, c.peer_id);
  std::swap(c.outbound.ethernet.src, c.outbound.ethernet.dst);
  std::swap(c.outbound.ip.src, c.outbound.ip.dst);
  return c;
}

}  // namespace

Connection parse_connection(Line& line, std::span<const Connection> declared,
                            const std::function<std::size_t(const std::string&)>& find) {
  Connection c{.name = line.take_word("the connection's name")};
  if (c.name.find('=') != std::string::npos) {
    throw InputError("the connection has no name; write one first, as in: connection a id=5");
  }
  if (const auto forward = line.take_option("returns")) {
    const std::size_t index = find(*forward);
    return return_direction(c.name, declared[index], index);
  }
  c.id = static_cast<std::uint16_t>(
      line.take_integer("id", 0, UINT16_MAX).value_or(declared.size() + 1));
  c.peer_id = static_cast<std::uint16_t>(
      line.take_integer("peer_id", 0, UINT16_MAX).value_or(c.id ^ 0x8000U));
  c.start_psn = static_cast<wire::Psn>(line.take_integer("start", 0, UINT32_MAX).value_or(0));
  c.midstream = line.take_flag("midstream");
  c.standard = line.take_flag("standard");
  c.ordered = line.take_flag("ordered");
  c.responses = line.take_flag("responses");
  c.config.crc = line.take_flag("crc");

  c.outbound.ethernet = take_tags(line);
  c.outbound.ip = take_addresses(line);
  c.outbound.entropy = kFirstEphemeralPort | c.id;
  if (line.take_flag("native")) {
    c.outbound.encapsulation = wire::Encapsulation::kNative;
    c.config.ip_protocol = static_cast<std::uint8_t>(
        line.take_integer("protocol", 0, UINT8_MAX).value_or(c.config.ip_protocol));
  } else {
    c.config.udp_port = static_cast<std::uint16_t>(
        line.take_integer("port", 1, UINT16_MAX).value_or(c.config.udp_port));
  }
  return c;
}

}  // namespace uenic::testbench::trace
