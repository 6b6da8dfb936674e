#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "app/report/envelope.hpp"
#include "app/report/tally.hpp"
#include "uenic/model/records.hpp"

namespace uenic::app {

/// The time series of one NIC's replay, in bounded memory.
class ReplayPlots {
 public:
  /// So many in each direction get lines of their own. Counts cover all connections.
  static constexpr std::size_t kShownConnections = 8;

  /// For every commit. `pdcid` is that of txn.lookup.slot.
  void observe(const model::Txn& txn, std::uint64_t time_ns, std::uint16_t pdcid);
  /// A data packet that the NIC receives.
  void on_request(std::uint64_t time_ns, std::uint16_t peer_pdcid, std::uint32_t psn, bool marked);
  /// An ACK that it answers with.
  void on_reply(std::uint64_t time_ns, std::uint16_t peer_pdcid, std::uint32_t cack_psn);

  /// Packets sent, packets received if there are any, rate, RTT, outstanding, marks, resends.
  [[nodiscard]] std::vector<Panel> panels(std::uint64_t end_ns) const;

 private:
  struct Connection {
    std::string name;
    std::uint16_t pdcid = 0;
    sim::Picos end = sim::kNever;
    std::uint32_t latest_psn = 0;
    std::int64_t latest_number = 0;  ///< of latest_psn, counted from the first PSN
    Envelope packets;
    Envelope cumulative_ack;
    // These are known only at the sender.
    Envelope rate_mbps;
    Envelope rtt_ns;
    Envelope outstanding;

    std::int64_t number_of(std::uint32_t psn);
    [[nodiscard]] bool is_near(std::uint32_t psn) const;
  };

  /// The connections of one direction that are shown.
  struct Side {
    const char* prefix = "";
    std::vector<Connection> connections;
    bool has_more = false;

    Connection* find_open(std::uint16_t pdcid);
    /// Null if enough are shown.
    Connection* open(std::uint16_t pdcid, std::uint32_t first_psn);
    [[nodiscard]] std::string note() const;
    [[nodiscard]] std::vector<EnvelopeSeries> series(Envelope Connection::*quantity,
                                                     SeriesStyle style, sim::Picos end) const;
    [[nodiscard]] std::vector<EnvelopeSeries> sequence_series(sim::Picos end) const;
  };

  void count(const model::Txn& txn, sim::Picos time);
  void trace(const model::Txn& txn, sim::Picos time, Connection& connection);

  Side sending_{.prefix = "pdc"};
  Side receiving_{.prefix = "peer pdc"};
  Envelope resent_packets_;
  Tally echoed_marks_;
  Tally received_marks_;
  std::map<model::ResendCause, Tally> resends_;
};

}  // namespace uenic::app
