#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "app/replay/frame_source.hpp"
#include "app/replay/held_firmware.hpp"
#include "testbench/cosim/nic_driver.hpp"
#include "tlm/config/settings.hpp"

namespace uenic::app {

/// Stands in for the host and the transmit side: turns the NIC's captured packets into opens,
/// sends and closes. Throws InputError where the capture needs more than the hardware has.
class Transmissions {
 public:
  Transmissions(testbench::NicDriver& driver, HeldFirmware& firmware,
                const config::Settings& settings, std::string capture_name);

  void transmit(const ReplayFrame& frame);
  /// Closes the connections whose close has been acknowledged.
  void close_finished();

  /// The peer has closed the connection with this own id, so its return direction ends too.
  void end_return(std::uint16_t pdcid);

  /// Whether this packet from a peer can be the last of a connection, whose timers must then stop.
  [[nodiscard]] bool may_end_with(const wire::Pds& received) const;
  /// Every commit, before pdcid_of() is asked about it.
  void observe(const nic::Commit& commit);
  [[nodiscard]] std::uint16_t pdcid_of(std::uint16_t slot) const { return holders_[slot].pdcid; }

  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  struct Connection {
    std::uint16_t slot = 0;
    std::uint64_t opened_by = 0;  // the frame; it tells this connection from others of its id
    wire::IpAddress peer;
    std::optional<wire::Psn> start_psn;
    wire::Psn next_psn = 0;
    std::optional<std::uint16_t> message_id;
    bool message_ended = true;
    bool closing = false;
    bool returns = false;
    bool failed = false;
  };
  struct Holder {
    std::uint16_t pdcid = 0;
    std::uint64_t opened_by = 0;
  };

  [[nodiscard]] bool repeats_closed(const ReplayFrame& frame) const;
  Connection& connection_for(const ReplayFrame& frame);
  bool continues(const Connection& connection, const ReplayFrame& frame);
  bool starts_message(Connection& connection, const ReplayFrame& frame);
  Connection* connection_of(const Holder& holder);
  [[noreturn]] void refuse(std::uint64_t frame, const std::string& need, const char* key,
                           std::uint32_t value) const;

  testbench::NicDriver& driver_;
  HeldFirmware& firmware_;
  config::Settings settings_;
  std::string capture_name_;
  bool clock_is_set_ = false;
  std::unordered_map<std::uint16_t, Connection> connections_;
  std::unordered_map<std::uint16_t, Connection> closed_;  // the last of each id that is not open
  std::vector<std::uint16_t> free_slots_;
  // Commits lag behind the calls, so they have a view of their own of who holds each slot.
  std::vector<Holder> holders_;
  std::deque<Holder> opening_;
  std::vector<Holder> finished_;

  testbench::Oddity missing_, jumps_, other_peer_, after_error_, without_ses_, above_mtu_;
};

}  // namespace uenic::app
