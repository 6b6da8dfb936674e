#include "app/replay/transmissions.hpp"

#include <fmt/format.h>

#include <utility>

#include "firmware/uenic_regs.h"
#include "testbench/cosim/setup.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::app {
namespace {

constexpr std::int32_t kMaxHistory = UENIC_CONN_OPEN_HISTORY_MAX;

}  // namespace

Transmissions::Transmissions(testbench::NicDriver& driver, HeldFirmware& firmware,
                             const config::Settings& settings, std::string capture_name)
    : driver_(driver),
      firmware_(firmware),
      settings_(settings),
      capture_name_(std::move(capture_name)),
      holders_(settings.hw.connections) {
  for (std::uint32_t slot = settings.hw.connections; slot-- > 0;) {
    free_slots_.push_back(static_cast<std::uint16_t>(slot));
  }
}

void Transmissions::transmit(const ReplayFrame& frame) {
  const wire::Pds& pds = frame.parsed.pds;
  if (pds.is_cc_request() && !clock_is_set_) {
    firmware_.command(UENIC_SET_CLOCK,
                      pds.req_cc_state - static_cast<std::uint32_t>(frame.time_ns));
    clock_is_set_ = true;
  }
  if (frame.parsed.ses_extent == wire::SesExtent::kWhole &&
      frame.parsed.payload_bytes > settings_.nic.mtu_bytes) {
    above_mtu_.add(frame.number);
  }

  if (repeats_closed(frame)) return;
  Connection& connection = connection_for(frame);
  if (connection.failed) return after_error_.add(frame.number);

  // PSNs leave in order, so those that the capture passed over did leave.
  for (; wire::psn_later(pds.psn, connection.next_psn); ++connection.next_psn) {
    missing_.add(frame.number);
    const bool som = std::exchange(connection.message_ended, false);
    driver_.send(
        {.slot = connection.slot, .psn = connection.next_psn, .som = som, .tag = frame.number});
  }
  model::Send send{
      .slot = connection.slot, .psn = pds.psn, .retx = pds.retx(), .tag = frame.number};
  if (pds.psn == connection.next_psn) {
    ++connection.next_psn;
    send.som = starts_message(connection, frame);
    connection.closing = pds.is_control(wire::kCtlClose);
    if (connection.closing) {
      firmware_.write(model::reg::kConnOrder.offset,
                      connection.slot | 1U << model::reg::kConnOrderClosing.lsb);
    }
  }
  driver_.send(send);
}

// A resend can cross the ACK that ends its connection. Opened anew, it would wait for ever.
bool Transmissions::repeats_closed(const ReplayFrame& frame) const {
  const wire::Pds& pds = frame.parsed.pds;
  const auto entry = closed_.find(pds.spdcid);
  if (entry == closed_.end() || !pds.retx()) return false;
  const Connection& closed = entry->second;
  if (frame.parsed.ip.dst != closed.peer) return false;
  if (pds.syn() && closed.start_psn != pds.start_psn()) return false;
  const std::int32_t ahead = wire::psn_distance(pds.psn, closed.next_psn);
  return ahead < 0 && ahead >= -static_cast<std::int32_t>(settings_.hw.window);
}

Transmissions::Connection& Transmissions::connection_for(const ReplayFrame& frame) {
  const wire::Pds& pds = frame.parsed.pds;
  const auto [entry, is_new] = connections_.try_emplace(pds.spdcid);
  Connection& connection = entry->second;
  if (!is_new && continues(connection, frame)) return connection;

  if (is_new) {
    if (free_slots_.empty()) {
      refuse(frame.number, "one more open connection", "hw.connections", settings_.hw.connections);
    }
    connection.slot = free_slots_.back();
    free_slots_.pop_back();
    closed_.erase(pds.spdcid);
  }
  connection = {.slot = connection.slot,
                .opened_by = frame.number,
                .peer = frame.parsed.ip.dst,
                .start_psn = pds.syn() ? std::optional(pds.start_psn()) : std::nullopt,
                .next_psn = pds.psn};
  opening_.push_back({pds.spdcid, frame.number});
  const auto history = static_cast<std::uint16_t>(pds.syn() ? pds.psn_offset : kMaxHistory);
  const uenic_connect_command open{.route = testbench::route_to({}, connection.peer),
                                   .start_psn = pds.psn,
                                   .pdcid = pds.spdcid,
                                   .slot = connection.slot,
                                   .history = history,
                                   .reported = true};
  if (firmware_.command(UENIC_CONNECT, open) != UENIC_OK) {
    refuse(frame.number, "a place in the look-up tables for one more connection id",
           "hw.connections", settings_.hw.connections);
  }
  if (pds.syn()) return connection;
  connection.returns = pds.is_control() ? pds.next_hdr == wire::kCtlCloseRequest
                                        : wire::carries_read_data(pds.next_hdr);
  firmware_.write(model::reg::kConnJoin.offset,
                  connection.slot |
                      (connection.returns ? 1U : 0) << model::reg::kConnJoinAnswers.lsb |
                      std::uint32_t{pds.dpdcid} << model::reg::kConnJoinPeerPdcid.lsb);
  return connection;
}

bool Transmissions::continues(const Connection& connection, const ReplayFrame& frame) {
  const wire::Pds& pds = frame.parsed.pds;
  if (frame.parsed.ip.dst != connection.peer) {
    other_peer_.add(frame.number);
    return false;
  }
  if (pds.syn() && connection.start_psn) return pds.start_psn() == *connection.start_psn;
  if (pds.syn() && !pds.retx()) return false;
  if (connection.failed) return true;
  const std::int32_t ahead = wire::psn_distance(pds.psn, connection.next_psn);
  if (ahead >= -kMaxHistory && ahead < static_cast<std::int32_t>(settings_.hw.window)) return true;
  jumps_.add(frame.number);
  return false;
}

bool Transmissions::starts_message(Connection& connection, const ReplayFrame& frame) {
  const wire::ParsedFrame& parsed = frame.parsed;
  const std::uint8_t next_hdr = parsed.pds.next_hdr;
  // Control packets and the small and medium requests are messages of one packet.
  if (parsed.pds.is_control() ||
      (next_hdr != wire::kNextHdrNone && wire::ses_header_bytes(next_hdr) == 0)) {
    return connection.message_ended = true;
  }
  if (parsed.ses_extent == wire::SesExtent::kNone) {
    without_ses_.add(frame.number);
    return std::exchange(connection.message_ended, false);
  }
  const bool starts =
      connection.message_ended || parsed.ses.som || connection.message_id != parsed.ses.message_id;
  connection.message_id = parsed.ses.message_id;
  connection.message_ended = parsed.ses.eom;
  return starts;
}

void Transmissions::end_return(std::uint16_t pdcid) {
  const auto entry = connections_.find(pdcid);
  if (entry != connections_.end() && entry->second.returns) {
    finished_.push_back({pdcid, entry->second.opened_by});
  }
}

bool Transmissions::may_end_with(const wire::Pds& received) const {
  const auto entry = connections_.find(received.dpdcid);
  if (entry == connections_.end()) return false;
  return entry->second.returns ? received.is_control(wire::kCtlClose)
                               : entry->second.closing && (received.is_ack() || received.is_nack());
}

void Transmissions::close_finished() {
  while (!finished_.empty()) {
    const Holder holder = finished_.back();
    finished_.pop_back();
    if (const Connection* connection = connection_of(holder)) {
      free_slots_.push_back(connection->slot);
      closed_.insert(connections_.extract(holder.pdcid));
      firmware_.command(UENIC_DISCONNECT, std::uint32_t{holder.pdcid});
    }
  }
}

Transmissions::Connection* Transmissions::connection_of(const Holder& holder) {
  const auto entry = connections_.find(holder.pdcid);
  const bool current = entry != connections_.end() && entry->second.opened_by == holder.opened_by;
  return current ? &entry->second : nullptr;
}

void Transmissions::observe(const nic::Commit& commit) {
  const model::Txn& txn = commit.txn;
  if (!txn.lookup.found) return;
  Holder& holder = holders_.at(txn.lookup.slot);
  if (txn.ev.kind == model::EventKind::kOpen && !opening_.empty()) {
    holder = opening_.front();
    opening_.pop_front();
  }
  if (txn.sack.verdict == model::Verdict::kWindowFull) {
    refuse(commit.tag,
           fmt::format("one more packet beyond the cumulative ACK of connection {} (does the "
                       "capture hold the ACKs?)",
                       holder.pdcid),
           "hw.window", settings_.hw.window);
  }
  if (txn.sack.verdict == model::Verdict::kPoolEmpty) {
    refuse(commit.tag, "one more page of 8 packets from the pool that all connections share",
           "hw.packet_pool", settings_.hw.packet_pool);
  }

  const bool fails = txn.timer.error != model::ErrorCause::kNone;
  const bool drains = txn.sack.base_moved && txn.sack.used == 0;
  // A peer that has freed the connection at the first copy of its close refuses the second.
  const bool is_gone =
      txn.sack.verdict == model::Verdict::kAccepted && txn.ev.action == model::NackAction::kFail;
  if (Connection* connection = fails || drains || is_gone ? connection_of(holder) : nullptr) {
    connection->failed |= fails;
    if (connection->closing && (is_gone || (drains && txn.sack.base_psn == connection->next_psn))) {
      finished_.push_back(holder);
    }
  }
}

void Transmissions::refuse(std::uint64_t frame, const std::string& need, const char* key,
                           std::uint32_t value) const {
  const std::string doubled = fmt::format("{}={}", key, 2 * value);
  std::string remedy = "Try --set " + doubled;
  try {
    config::Settings larger;
    config::apply_setting(larger, doubled);
  } catch (const InputError&) {
    remedy = "That is its largest value; replay a part of the capture";
  }
  throw InputError(fmt::format("{}: frame {} needs {}, and {} = {} is used up. {}", capture_name_,
                               frame, need, key, value, remedy));
}

std::vector<std::string> Transmissions::warnings() const {
  std::vector<std::string> warnings;
  const auto warn = [&](const testbench::Oddity& oddity, const std::string& what) {
    oddity.warn(warnings, capture_name_, what);
  };
  warn(missing_, "packets that the capture lacks were taken as sent with the next one");
  warn(jumps_, "connections whose PSN jumped by more than a window were opened afresh");
  warn(other_peer_, "open connections whose id went to another peer were opened afresh");
  warn(after_error_, "packets of a connection that had failed were skipped");
  warn(without_ses_, "requests with no readable SES header were taken to continue their message");
  warn(above_mtu_,
       fmt::format("requests have more payload than nic.mtu = {}", settings_.nic.mtu_bytes));
  return warnings;
}

}  // namespace uenic::app
