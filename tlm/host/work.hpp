#pragma once

#include <cstdint>
#include <string_view>

#include "tlm/sim/time.hpp"
#include "tlm/wire/descriptor.hpp"

// What an application puts on a work queue, and takes from the completion queue.
namespace uenic::host {

using ConnectionId = std::uint32_t;

struct Peer {
  wire::IpAddress address;
  wire::MacAddress next_hop{};
  bool in_order = false;  ///< ROD rather than RUD
  /// Labels the connection's packets, and seeds its entropy and first PSN.
  std::uint32_t flow = wire::Label::kNoFlow;
  /// It takes over an idle shared connection to that peer if there is one, and stays open for the
  /// next once it is disconnected.
  bool is_shared = false;
};

enum class Operation : std::uint8_t { kWrite, kSend, kRead, kReceive };

/// One message.
struct WorkRequest {
  std::uint64_t id = 0;  ///< comes back in the completion
  Operation operation = Operation::kWrite;
  std::uint64_t local_address = 0;
  std::uint32_t bytes = 0;
  std::uint64_t key = 0;  ///< of the peer's region, or of a receive queue, which has 24 bits
  std::uint64_t remote_offset = 0;  ///< in that region
};

/// Memory that peers may WRITE and READ.
struct Region {
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;

  [[nodiscard]] constexpr bool holds(std::uint64_t offset, std::uint64_t length) const {
    return offset <= bytes && length <= bytes - offset;
  }
};

constexpr std::uint64_t packets_in(std::uint32_t message_bytes, std::uint32_t mtu_bytes) {
  return message_bytes == 0 ? 1 : (message_bytes - 1) / mtu_bytes + 1;
}

enum class Status : std::uint8_t {
  kOk,
  kRetryLimit,
  kRefused,
  kReadTimeout,
  kNoConnection,
  kRetryCount
};

constexpr std::string_view describe(Status status) {
  switch (status) {
    case Status::kRetryLimit:
      return "a packet timed out more often than retransmit.max_retries allows";
    case Status::kRefused:
      return "the peer refused it with a fatal NACK";
    case Status::kReadTimeout:
      return "the data of a READ stopped coming";
    case Status::kNoConnection:
      return "the NIC's look-up tables had no room for the connection";
    case Status::kRetryCount:
      return "its queue pair used up roce.retry_count with no progress";
    default:
      return "ok";
  }
}

/// Every work request gets exactly one. After an error the peer may hold any part of the message.
struct Completion {
  std::uint64_t id = 0;
  Operation operation = Operation::kWrite;
  Status status = Status::kOk;
  std::uint32_t bytes = 0;  ///< of the message
  sim::Picos time = 0;
};

}  // namespace uenic::host
