#include "tlm/blocks/congestion/path_selector.hpp"

#include <algorithm>

namespace uenic::model {

// A xorshift generator, which visits every value but 0.
std::uint8_t PathSelector::Connection::draw() {
  random ^= static_cast<std::uint16_t>(random << 7);
  random ^= static_cast<std::uint16_t>(random >> 9);
  random ^= static_cast<std::uint16_t>(random << 8);
  return static_cast<std::uint8_t>(random);
}

void PathSelector::process(Txn& txn) {
  const Event& event = txn.ev;
  if (txn.sack.verdict != Verdict::kAccepted) return;
  // The first PSN is random, and seeding from it makes a connection's draws its own.
  if (event.kind == EventKind::kOpen) {
    connections_[txn.lookup.slot] = {.random = static_cast<std::uint16_t>(event.psn >> 16 | 1U),
                                     .key = static_cast<std::uint8_t>(event.psn)};
  }
  const std::uint8_t mask = config_.spray_mask;
  if (mask == 0) return;

  Connection& connection = connections_[txn.lookup.slot];
  PathResult& result = txn.path;
  learn(txn, connection);
  if (event.scheduled) {
    const bool may_query = txn.sack.base_unanswered && !txn.sack.pending;
    if (txn.sack.in_order) {
      result.value = connection.key;
    } else if ((txn.pool.resends > 1 || may_query) && connection.kept != 0) {
      // On chance alone, a packet or a query can use up its retries where many paths are dead.
      result.value = static_cast<std::uint8_t>(connection.good);
      result.recycled = true;
    } else if (config_.spray_recycle) {
      recycle(connection, result);
    } else {
      result.value = connection.counter++ ^ connection.key;
      if ((connection.counter & mask) == 0) connection.key = connection.draw();
    }
  }
  result.mask = mask;
  result.value &= mask;
  result.fresh = connection.fresh;
  result.frozen = connection.frozen;
}

void PathSelector::learn(const Txn& txn, Connection& connection) const {
  const Event& event = txn.ev;
  if (event.now_ns - connection.frozen_ns >= config_.spray_freeze_ns) connection.frozen = false;
  // No path avoids the last hop, so a trim there says nothing against this one.
  if ((event.kind == EventKind::kAck || event.last_hop) && !event.c_flag) {
    connection.good = connection.good << 8 | event.path;
    connection.kept = std::min<std::uint8_t>(connection.kept + 1, kKept);
    connection.fresh = std::min<std::uint8_t>(connection.fresh + 1, kKept);
  }
  if (!txn.timer.expired) return;
  connection.key = connection.draw();
  connection.frozen = config_.spray_freeze_ns != 0;
  connection.frozen_ns = event.now_ns;
  // That resend took a path that was good, so those may be the ones that have failed.
  if (txn.timer.retries > 2) connection.kept = connection.fresh = 0;
}

void PathSelector::recycle(Connection& connection, PathResult& result) {
  const auto value_at = [&](unsigned age) {
    return static_cast<std::uint8_t>(connection.good >> 8 * age);
  };
  result.recycled = true;
  if (connection.fresh != 0) {
    result.value = value_at(--connection.fresh);
  } else if (connection.frozen && connection.kept != 0) {
    connection.counter = connection.counter + 1 < connection.kept ? connection.counter + 1 : 0;
    result.value = value_at(connection.counter);
  } else {
    result.recycled = false;
    result.value = connection.draw();
  }
}

}  // namespace uenic::model
