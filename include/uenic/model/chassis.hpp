#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "uenic/model/block.hpp"
#include "uenic/model/inputs.hpp"

namespace uenic::model {

/// What blocks need around them when they are in no NIC: the registers, a clock that starts at time
/// zero, and the firmware's routines for boot and connections. It stands where a NIC has its
/// arbiter, so every event enters through it. When the simulation starts, it boots, and sends the
/// tables down the chain.
class Chassis : public sc_core::sc_module, public EventInterface {
 public:
  /// To the first block.
  sc_core::sc_port<EventInterface> out{"out"};

  /// Each setting is KEY=VALUE, as `--set` takes it. Throws std::invalid_argument for a bad one.
  explicit Chassis(const sc_core::sc_module_name& name,
                   const std::vector<std::string>& settings = {});
  ~Chassis() override;

  [[nodiscard]] const BlockContext& context() const;

  // The rest is for the time after the simulation has started, and not for a block or a watcher
  // that has an event in hand. Otherwise each throws std::logic_error, or for a slot or register
  // that does not exist, std::invalid_argument.

  /// Writes the time into `txn.ev.now_ns`, and hands the record to the first block.
  void b_transport(Txn& txn, sc_core::sc_time& delay) override;

  /// Issues an event now, and returns its record as it left the last block.
  Txn issue(const Event& event);
  /// The same for a register write.
  Txn write(const Write& write);
  /// Has the firmware open a connection whose packets you report, by issuing the event of a Send.
  /// The slot and the id must be free.
  void open(std::uint16_t slot, std::uint16_t pdcid, std::uint32_t start_psn);
  /// An id that is not open is left alone.
  void close(std::uint16_t pdcid);

 private:
  struct Parts;

  void start_of_simulation() override;

  std::unique_ptr<Parts> parts_;
};

}  // namespace uenic::model
