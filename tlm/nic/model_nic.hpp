#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <queue>
#include <vector>

#include "tlm/blocks/congestion/credit_accounts.hpp"
#include "tlm/blocks/congestion/credit_granter.hpp"
#include "tlm/nic/mac.hpp"
#include "tlm/nic/model_options.hpp"
#include "tlm/nic/nic.hpp"
#include "tlm/nic/pipeline.hpp"

namespace uenic::nic {

/// The NIC as a free-running model. It has no clock: a call runs its event through all the blocks
/// at once, at the time that it would pass the arbiter, and the calendar serves all timers.
/// Walks and resends take no cycles from the inputs, where the RTL's share the arbiter with them.
class ModelNic : public Nic {
 public:
  /// Without a calendar to share, it has its own.
  ModelNic(const sc_core::sc_module_name& name, const model::Hardware& hardware,
           const sc_core::sc_time& cycle, sim::Calendar* calendar = nullptr,
           const ModelOptions& options = {});

  void finish() override;
  void resume() override;
  /// For a look that takes no time and changes nothing.
  [[nodiscard]] const model::Csr& registers() const { return pipeline_.csr(); }

 private:
  class HostPlacer;

  /// What came of an input.
  struct Issued {
    sim::Picos next_cycle;  ///< when the arbiter is free again
    sim::Picos done;        ///< when it commits
    model::Verdict verdict;
  };

  /// A connection in line to send.
  struct Turn {
    sim::Picos due;
    std::uint64_t number;
    std::uint16_t slot;

    bool operator<(const Turn& other) const {  // the earlier is the greater
      return due != other.due ? due > other.due : number > other.number;
    }
  };

  void receive(model::Frame& frame, sc_core::sc_time& delay) override;
  void note_send(model::Send& send, sc_core::sc_time& delay) override;
  void take_from_line(wire::DescriptorPtr& frame, sc_core::sc_time& delay) override;
  bool write(const model::Write& write, sc_core::sc_time& delay) override;
  std::optional<std::uint32_t> read(std::uint32_t address, sc_core::sc_time& delay) override;
  void post_write(const model::Write& write, sim::Picos time) override;

  // The receive port.
  void parse_waiting_frame();
  void parse(const wire::Descriptor& frame, sim::Picos last_beat);
  /// `claimed_at` is when the request's event commits, if that has been issued.
  void serve_request(const model::Parsed& parsed, const wire::Descriptor& packet, sim::Picos time,
                     std::uint64_t tag, std::optional<sim::Picos>& claimed_at);
  void serve_report(std::optional<wire::NpmReport>& report, sim::Picos time);
  void flush_until(sim::Picos time);
  void on_flush();
  void answer(model::Reception& reception, const wire::Label* label, sim::Picos time,
              std::uint64_t tag);

  // The arbiter.
  [[nodiscard]] sim::Picos next_edge(sim::Picos time) const {
    return cycle_ == 1 ? time : (time + cycle_ - 1) / cycle_ * cycle_;
  }
  sim::Picos issue_write(const model::Write& write, sim::Picos time);
  void issue_writes_until(sim::Picos time);
  void on_write_due() { issue_writes_until(calendar_.now()); }
  /// Issues an input in the first free cycle from `time` on.
  Issued issue(const model::Event& event, sim::Picos time, std::uint64_t tag = 0,
               const wire::Descriptor* response = nullptr);
  Commit run(const model::Event& event, sim::Picos time, std::uint64_t tag = 0,
             const wire::Descriptor* response = nullptr);
  [[nodiscard]] bool is_last_running_timer(const model::Txn& step) const;
  void walk(model::Event end, sim::Picos time);
  void on_tick();
  void schedule_tick();

  // The transmit port.
  void schedule_turn();
  void on_turn();
  [[nodiscard]] bool has_page_turn() const {
    return !parked_.empty() && pipeline_.sack_bitmap().has_free_page();
  }
  /// Returns from when on it no longer holds up a turn.
  sim::Picos transmit(wire::DescriptorPtr frame, sim::Picos ready);

  // Receiver credit.
  void follow_credit(const model::Txn& txn);
  bool needs_credit(std::uint16_t slot);
  /// If so, the connection leaves the line until end_wait_for_credit().
  bool waits_for_credit(std::uint16_t slot);
  void end_wait_for_credit(std::uint16_t slot);
  sim::Picos credit_overdue_at(std::uint16_t slot);
  void request_credit(std::uint16_t slot);
  void on_credit_overdue();
  void read_credit(const wire::Packet& packet, const model::Reception& reception);
  void read_ack_credit(const wire::Pds& reply, model::Verdict verdict);
  void take_grant(std::uint16_t pdcid, std::uint32_t total_units);
  void on_grant_due();
  void send_control(const wire::Packet& packet);

  struct Credit {
    explicit Credit(ModelNic& nic)
        : accounts(nic.pipeline_.csr().config),
          granter(nic.pipeline_.csr().config),
          request_due(nic.calendar_, nic),
          grant_due(nic.calendar_, nic) {}

    model::CreditAccounts accounts;
    model::CreditGranter granter;
    std::map<std::uint16_t, sim::Picos> waiting;  // slots, and when each is overdue
    sim::Picos granted_until = 0;
    sim::Alarm<ModelNic, &ModelNic::on_credit_overdue> request_due;
    sim::Alarm<ModelNic, &ModelNic::on_grant_due> grant_due;
  };

  model::Hardware hardware_;
  std::optional<sim::Picos> fixed_latency_;
  sim::Picos cycle_;
  std::unique_ptr<sim::Calendar> own_calendar_;
  sim::Calendar& calendar_;
  Pipeline pipeline_;
  std::unique_ptr<Credit> credit_;

  sim::Picos rx_free_at_ = 0;
  sim::Fifo<wire::DescriptorPtr> waiting_frames_;
  // Requests that wait for ack_generator: until when, and their bytes.
  sim::Fifo<std::pair<sim::Picos, std::uint32_t>> unserved_;
  std::uint64_t backlog_bytes_ = 0;  // of those and the waiting frames
  sim::Picos generator_free_at_ = 0;
  sim::Alarm<ModelNic, &ModelNic::on_flush> flush_{calendar_, *this};

  sim::Fifo<std::pair<sim::Picos, model::Write>> later_writes_;
  sim::Alarm<ModelNic, &ModelNic::on_write_due> write_due_{calendar_, *this};
  sim::Picos doorbell_free_at_ = 0;
  sim::Picos arbiter_free_at_ = 0;
  std::uint64_t now_ns_ = 0;                         // of the events being run
  std::multimap<std::uint64_t, std::uint16_t> due_;  // slots, by the tick of their next walk
  std::vector<model::Event> proposals_;
  sim::Alarm<ModelNic, &ModelNic::on_tick> tick_{calendar_, *this};

  model::SlotTable<model::ScheduleResult> offers_;
  std::priority_queue<Turn> line_;
  sim::Fifo<std::uint16_t> parked_;  // the slots that wait for a page
  std::uint64_t turns_ = 0;
  std::array<sim::Picos, 2> under_way_until_{};  // the last two turns' packets, the older first
  Mac mac_;
  sim::Alarm<ModelNic, &ModelNic::on_turn> turn_{calendar_, *this};
};

}  // namespace uenic::nic
