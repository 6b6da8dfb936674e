#pragma once

#include <array>
#include <cstdint>

#include "tlm/wire/ip_address.hpp"
#include "tlm/wire/pds.hpp"
#include "tlm/wire/ses.hpp"

namespace uenic::wire {

/// Network-wide settings, which no packet announces.
struct WireConfig {
  std::uint16_t udp_port = 4793;
  std::uint8_t ip_protocol = 253;  ///< of UET directly over IP
  std::uint16_t npm_port = 49793;
  bool crc = false;  ///< packets end in a CRC-32C trailer
  std::uint8_t dscp_trimmed = 8;
  std::uint8_t dscp_trimmed_last_hop = 16;

  [[nodiscard]] constexpr bool means_trimmed(std::uint8_t dscp) const {
    return dscp == dscp_trimmed || dscp == dscp_trimmed_last_hop;
  }
};

/// The default class of ACKs, NACKs and control packets.
inline constexpr std::uint8_t kDscpControl = 46;
inline constexpr std::uint8_t kEcnCapable = 2;
inline constexpr std::uint8_t kEcnCongestion = 3;

inline constexpr std::uint16_t kTpidCustomer = 0x8100;
inline constexpr std::uint16_t kTpidService = 0x88A8;

using MacAddress = std::array<std::uint8_t, 6>;

struct VlanTag {
  std::uint16_t tpid = kTpidCustomer;
  std::uint16_t tci = 0;  ///< priority [15:13], drop eligible [12], VLAN id [11:0]

  friend bool operator==(const VlanTag&, const VlanTag&) = default;
};

struct EthernetHeader {
  MacAddress dst{};
  MacAddress src{};
  std::uint8_t vlan_count = 0;
  std::array<VlanTag, 2> vlans{};  ///< outer first

  friend bool operator==(const EthernetHeader&, const EthernetHeader&) = default;
};

/// IPv4 or IPv6, as the addresses are.
struct IpHeader {
  IpAddress src;
  IpAddress dst;
  std::uint8_t dscp = 0;
  std::uint8_t ecn = 0;
  std::uint8_t ttl = 64;
  /// Length of the IPv4 options (a multiple of 4, built up to 40) or of the IPv6 extension headers
  /// (a multiple of 8, built up to 2048). They are built as padding options.
  std::uint32_t option_bytes = 0;

  friend bool operator==(const IpHeader&, const IpHeader&) = default;
};

/// The first two carry UET. The others have no `pds` or `ses`: see roce.hpp and pause.hpp.
enum class Encapsulation : std::uint8_t { kUdp, kNative, kRoce, kPause };

/// The headers of one UET packet.
struct Packet {
  EthernetHeader ethernet;
  IpHeader ip;
  Encapsulation encapsulation = Encapsulation::kUdp;
  std::uint16_t entropy = 0;  ///< the UDP source port, or the native entropy field
  Pds pds;
  Ses ses;

  friend bool operator==(const Packet&, const Packet&) = default;
};

}  // namespace uenic::wire
