#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <queue>
#include <vector>

#include "tlm/nic/mac.hpp"
#include "tlm/nic/nic.hpp"
#include "tlm/nic/pipeline.hpp"

namespace uenic::nic {

/// The NIC as a free-running model. It has no clock: a call runs its event through all the blocks
/// at once, at the time that it would pass the arbiter, and the calendar serves all timers.
/// Walks and resends take no cycles from the inputs, where the RTL's share the arbiter with them.
class ModelNic : public Nic {
 public:
  /// Without a calendar to share, it has its own.
  ModelNic(const sc_core::sc_module_name& name, const Hardware& hardware,
           const sc_core::sc_time& cycle, sim::Calendar* calendar = nullptr);

  void finish() override;
  void resume() override;

 private:
  /// A connection in line to send.
  struct Turn {
    sim::Picos due;
    std::uint64_t number;
    std::uint16_t slot;

    bool operator<(const Turn& other) const {  // the earlier is the greater
      return due != other.due ? due > other.due : number > other.number;
    }
  };

  void receive(Frame& frame, sc_core::sc_time& delay) override;
  void note_send(Send& send, sc_core::sc_time& delay) override;
  void take_from_line(wire::DescriptorPtr& frame, sc_core::sc_time& delay) override;
  bool write(const Write& write, sc_core::sc_time& delay) override;
  std::optional<std::uint32_t> read(std::uint32_t address, sc_core::sc_time& delay) override;
  void post_write(const Write& write, sim::Picos time) override;

  // The receive port.
  void parse_waiting_frame();
  void parse(const wire::Descriptor& frame, sim::Picos last_beat);
  void serve_request(const RequestFields& request, const wire::Descriptor& packet, sim::Picos time,
                     std::uint64_t tag);
  void serve_report(std::optional<wire::NpmReport>& report, sim::Picos time);
  void flush_until(sim::Picos time);
  void on_flush();
  void answer(Reception& reception, const wire::Label* label, sim::Picos time, std::uint64_t tag);

  // The arbiter.
  [[nodiscard]] sim::Picos next_edge(sim::Picos time) const {
    return (time + cycle_ - 1) / cycle_ * cycle_;
  }
  sim::Picos issue_write(const Write& write, sim::Picos time);
  void issue_writes_until(sim::Picos time);
  void on_write_due() { issue_writes_until(calendar_.now()); }
  /// Issues an input in the first free cycle from `time` on, and returns when that ends.
  sim::Picos issue(const Event& event, sim::Picos time, std::uint64_t tag = 0);
  Commit run(const Event& event, sim::Picos time, std::uint64_t tag = 0);
  void walk(std::uint16_t slot, sim::Picos time, std::optional<std::uint64_t> tick_ns);
  void on_tick();
  void schedule_tick();

  // The transmit port.
  void schedule_turn();
  void on_turn();
  /// Returns when its last beat has left.
  sim::Picos transmit(wire::DescriptorPtr frame, sim::Picos ready);

  Hardware hardware_;
  sim::Picos cycle_;
  std::unique_ptr<sim::Calendar> own_calendar_;
  sim::Calendar& calendar_;
  Pipeline pipeline_;

  sim::Picos rx_free_at_ = 0;
  std::deque<wire::DescriptorPtr> waiting_frames_;
  sim::Picos generator_free_at_ = 0;
  sim::Alarm<ModelNic, &ModelNic::on_flush> flush_{calendar_, *this};

  std::deque<std::pair<sim::Picos, Write>> later_writes_;
  sim::Alarm<ModelNic, &ModelNic::on_write_due> write_due_{calendar_, *this};
  sim::Picos doorbell_free_at_ = 0;
  sim::Picos arbiter_free_at_ = 0;
  std::uint64_t now_ns_ = 0;                         // of the events being run
  std::multimap<std::uint64_t, std::uint16_t> due_;  // slots, by the tick of their next walk
  std::vector<Event> proposals_;
  sim::Alarm<ModelNic, &ModelNic::on_tick> tick_{calendar_, *this};

  LazyTable<ScheduleResult> offers_;
  std::priority_queue<Turn> line_;
  std::uint64_t turns_ = 0;
  std::array<sim::Picos, 2> under_way_until_{};  // the last two turns' packets, the older first
  Mac mac_;
  sim::Alarm<ModelNic, &ModelNic::on_turn> turn_{calendar_, *this};
};

}  // namespace uenic::nic
