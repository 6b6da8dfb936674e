#pragma once

#include <cstdint>

#include "tlm/blocks/lazy_table.hpp"
#include "tlm/blocks/window/peer_check.hpp"
#include "tlm/blocks/window/send_window.hpp"
#include "uenic/model/csr.hpp"
#include "uenic/model/hardware.hpp"
#include "uenic/model/records.hpp"

namespace uenic::model {

/// The rules of the block sack_bitmap, with no time in them.
class SackBitmapRules {
 public:
  explicit SackBitmapRules(const Hardware& hardware)
      : hardware_(hardware), free_pages_(hardware.pool_packets / kPagePackets) {}

  void process(Txn& txn);

  /// Null for a slot that no event has named.
  [[nodiscard]] const SendWindow* window(std::uint16_t slot) const;
  [[nodiscard]] bool has_free_page() const { return free_pages_ != 0; }

 private:
  struct Connection {
    bool is_open = false;
    bool scheduled = false;
    bool in_order = false;
    bool is_opening = false;  // it is scheduled, and has had no ACK
    bool distrusts = false;   // its peer lets cack_psn pass packets whose result is still to come
    PeerCheck::Peer peer;
    SendWindow window;
    wire::Psn cack_psn = 0;
    wire::Psn page_origin = 0;  // the PSN at position 0
    std::uint32_t history = 0;  // packets sent before the base, up to kMaxHistory

    [[nodiscard]] std::uint32_t pages() const;
    [[nodiscard]] bool was_sent(std::int64_t ahead) const;
  };

  static constexpr std::uint32_t kMaxHistory = reg::kConnOpenHistory.of(~0U);

  [[nodiscard]] Verdict judge(const Event& event, const Connection& connection) const;
  [[nodiscard]] Verdict judge_new_packet(wire::Psn psn, const Connection& connection) const;
  [[nodiscard]] bool withholds_page(const Connection& connection) const;
  void apply(const Event& event, Connection& connection, SackResult& result) const;
  static void apply_ack(const Event& ack, Connection& connection, SackResult& result);
  void describe(const Connection& connection, wire::Psn origin, SackResult& result) const;
  [[nodiscard]] std::uint16_t position(wire::Psn psn, wire::Psn origin) const;

  Hardware hardware_;
  std::uint32_t free_pages_;
  std::uint32_t opening_pages_ = 0;
  PeerCheck peers_;
  SlotTable<Connection> connections_;
};

}  // namespace uenic::model
