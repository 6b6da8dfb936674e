#pragma once

#include <map>

#include "tlm/blocks/congestion/credit_accounts.hpp"
#include "tlm/blocks/congestion/credit_granter.hpp"
#include "tlm/nic/model/tx_line.hpp"

namespace uenic::nic {

/// Receiver credit, which the RTL does not have. It stands beside the blocks: it holds back a
/// connection's turn, and sends control packets of its own.
class ReceiverCredit {
 public:
  ReceiverCredit(ModelCore& core, TxLine& line, TxPort& port)
      : core_(core), line_(line), port_(port), accounts_(core.config()), granter_(core.config()) {}

  /// Every commit.
  void follow(const model::Txn& txn);
  /// If so, the connection leaves the line, and rejoins it when that may have changed.
  bool holds_back(std::uint16_t slot);
  /// Pays for a request that has been built.
  void spend(const model::Txn& turn, wire::Descriptor& frame) { accounts_.spend(turn, frame); }

  void read_request(const wire::Packet& packet, const model::Reception& reception);
  void read_reply(const wire::Pds& reply, model::Verdict verdict);

 private:
  bool is_needed(std::uint16_t slot);
  void end_wait(std::uint16_t slot);
  sim::Picos overdue_at(std::uint16_t slot);
  void request(std::uint16_t slot);
  void on_overdue();
  void take_grant(std::uint16_t pdcid, std::uint32_t total_units);
  void on_grant_due();
  void send_control(const wire::Packet& packet);

  ModelCore& core_;
  TxLine& line_;
  TxPort& port_;
  model::CreditAccounts accounts_;
  model::CreditGranter granter_;
  std::map<std::uint16_t, sim::Picos> waiting_;  // slots, and when each is overdue
  sim::Picos granted_until_ = 0;
  sim::Alarm<ReceiverCredit, &ReceiverCredit::on_overdue> request_due_{core_.calendar(), *this};
  sim::Alarm<ReceiverCredit, &ReceiverCredit::on_grant_due> grant_due_{core_.calendar(), *this};
};

}  // namespace uenic::nic
