#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>

#include "tlm/blocks/congestion/credit.hpp"
#include "tlm/wire/packet.hpp"
#include "uenic/model/records.hpp"

namespace uenic::model {

/// The receiving side of receiver credit. Senders that have asked for more take turns; when there
/// is none, the others get up to a window in advance. The caller paces the grants.
class CreditGranter {
 public:
  struct Grant {
    wire::Packet packet;
    std::uint32_t new_bytes;
  };

  explicit CreditGranter(const Config& config) : config_(config) {}

  /// Takes any packet of the open connection `pdcid`; a trimmed request counts like a whole one.
  void note(const wire::Packet& packet, std::uint16_t pdcid);
  /// An account ends with its last connection.
  void close(std::uint16_t pdcid);
  std::optional<Grant> next_grant();

 private:
  using Key = credit::Key;

  struct Sender {
    Route route;
    std::map<std::uint16_t, wire::Pds> grants;  // for each of its connections, by own id
    std::uint16_t latest_pdcid = 0;
    std::uint32_t granted_bytes = 0;
    std::uint32_t target_bytes = 0;
    bool is_asking = false;
    bool is_idle = false;
  };

  Grant grant(Sender& sender, std::uint32_t limit_bytes) const;

  const Config& config_;
  std::map<Key, Sender> senders_;
  std::map<std::uint16_t, Key> keys_;  // by own id
  std::deque<Key> asking_;
  std::deque<Key> idle_;
};

}  // namespace uenic::model
