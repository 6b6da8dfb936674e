#pragma once

#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <optional>

#include "testbench/check/rules/damage_check.hpp"
#include "testbench/check/rules/identity_check.hpp"
#include "testbench/check/rules/line_wait.hpp"
#include "testbench/check/rules/stream_check.hpp"

namespace uenic::testbench {

struct CheckerOptions {
  wire::IpAddress nic;          ///< on whose cable the frames are seen
  bool receiver_rules = false;  ///< they need every frame that arrived
  bool has_gaps = true;         ///< frames may have passed unseen
  /// How long after an ACK a resend that it makes needless may still leave an idle port.
  std::int64_t crossing_ns = 1000;
  /// Beyond this, the one that was silent longest is forgotten.
  std::size_t max_connections = 16384;
};

struct CheckerCounts {
  std::uint64_t findings = 0;
  std::uint64_t sending = 0;    ///< connections on which the NIC sends
  std::uint64_t receiving = 0;  ///< and receives
  std::uint64_t replies = 0;    ///< ACKs and NACKs that were held against their requests
  std::uint64_t of_others = 0;  ///< frames neither from nor to the NIC, which are not judged
  RuleCounts judged;
};

/// Holds the frames at one NIC's port against the protocol's rules, in bounded memory. It can start
/// at any time, and reports only what the frames prove.
class ProtocolChecker {
 public:
  ProtocolChecker(const CheckerOptions& options, FindingSink sink);
  ProtocolChecker(const ProtocolChecker&) = delete;
  ProtocolChecker& operator=(const ProtocolChecker&) = delete;

  /// Takes the frames of both directions in the order in which they pass. A finding that a gap in
  /// the frames could explain comes once a later frame rules that out, or with finish().
  void observe(const Sighting& frame);
  void finish();

  [[nodiscard]] const CheckerCounts& counts() const { return counts_; }

 private:
  /// What the connection before this one sent under the same id. Its frames can still turn up.
  struct Predecessor {
    std::optional<wire::Psn> start;
    wire::Psn lowest;
    wire::Psn highest;

    [[nodiscard]] bool covers(wire::Psn psn) const {
      return psn - lowest + 1 <= highest - lowest + 1;
    }
  };
  struct Stream {
    StreamId id;
    StreamCheck check;
    std::optional<Predecessor> predecessor;
    bool awaits_clear = false;  // it is in clear_waits_
  };

  Stream* find(const StreamId& id);
  /// The direction that a request or control packet without SYN names as its destination.
  Stream* find_opposite(const Sighting& packet);
  StreamCheck* forward_of(const Sighting& packet, const Stream* own);
  StreamCheck open(const Sighting& first, StreamCheck* forward);
  void forget(StreamId id);
  /// Each of these applies the rules that span connections, and says whether the frame counts.
  bool admit_arriving(const Sighting& frame);
  bool admit_leaving(const Sighting& frame);
  void observe_request(const Sighting& packet, std::int64_t heard_ns);
  void observe_reply(const Sighting& reply);
  void await_clear(Stream& stream);
  void check_clear_waits(std::int64_t now_ns);
  [[nodiscard]] bool sees_all() const { return options_.receiver_rules || !options_.has_gaps; }
  [[nodiscard]] bool is_straggler(const Stream& stream, const Sighting& frame) const;

  CheckerOptions options_;
  CheckerCounts counts_;
  FindingSink sink_;
  Judge judge_{sink_, counts_.judged};
  LineWait line_;
  IdentityCheck identities_{judge_, sees_all(), options_.max_connections};
  DamageCheck damage_{judge_};
  std::deque<std::pair<std::int64_t, StreamId>> clear_waits_;  // with the time each began
  std::list<Stream> streams_;  // the one that was silent longest first
  std::map<StreamId, std::list<Stream>::iterator> by_id_;
};

}  // namespace uenic::testbench
