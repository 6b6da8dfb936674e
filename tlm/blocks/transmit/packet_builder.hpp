#pragma once

#include <cstdint>

#include "tlm/blocks/lazy_table.hpp"
#include "tlm/wire/descriptor.hpp"
#include "uenic/model/csr.hpp"
#include "uenic/model/hardware.hpp"
#include "uenic/model/records.hpp"

namespace uenic::model {

/// A frame to be made, of the packet that `txn` emits or of the reply in `receipt`.
struct Outgoing {
  const Txn* txn = nullptr;
  const Receipt* receipt = nullptr;
  wire::Descriptor& frame;  ///< it comes in as the host left it, if that was asked
};

/// Keeps each connection's route, and writes the headers down to PDS.
class PacketBuilder {
 public:
  using Payload = Outgoing;
  struct Connection {
    Route route;
    std::uint16_t pdcid = 0;
  };
  /// To the first beat, after the host's answer if it is asked.
  static constexpr unsigned kLatencyCycles = 3;

  PacketBuilder(const Hardware& hardware, const Config& config)
      : mpr_(static_cast<std::uint8_t>(hardware.window / 128)), config_(config) {}

  /// Every committed register write.
  void follow(const Txn& write);
  void process(Outgoing& outgoing);
  [[nodiscard]] const Connection& connection(std::uint16_t slot) { return connections_[slot]; }

 private:
  void build_packet(const Txn& txn, wire::Packet& packet);
  void build_errand(const Txn& txn, std::uint16_t pdcid, wire::Packet& packet) const;
  void build_reply(const Receipt& receipt, wire::Packet& packet) const;

  std::uint8_t mpr_;
  const Config& config_;
  Connection staged_;
  SlotTable<Connection> connections_;
};

}  // namespace uenic::model
