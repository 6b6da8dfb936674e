#pragma once

#include "tlm/host/dma.hpp"
#include "tlm/host/inbound/regions.hpp"
#include "tlm/host/ports.hpp"

namespace uenic::host {

/// What the two directions of one host engine share.
struct Context {
  HostConfig config;
  sim::Calendar& calendar;
  ConnectionControl& control;
  Dma& memory;
  Dma& doorbell;
  Observer& observer;
  CompletionQueue completions;
  Regions regions;

  /// Each is false if the memory refuses the access.
  bool store(const wire::Descriptor& packet, const wire::Label& label, std::uint64_t address,
             sim::Picos time) {
    observer.on_place(label, address, packet.payload_bytes, time);
    return !config.moves_data || memory.try_write(address, packet.payload);
  }
  bool load(wire::Descriptor& packet, const wire::Label& label, std::uint64_t address) {
    observer.on_fetch(label, calendar.now());
    if (!config.moves_data) return true;
    packet.payload.resize(packet.payload_bytes);
    return memory.try_read(address, packet.payload);
  }

  /// Fills in the data of a READ, or else the code that says why there is none any more.
  void load_read_data(wire::Descriptor& packet, const wire::Label& label, std::uint64_t key,
                      std::uint64_t address) {
    const bool is_exposed = regions.holds(key, address, packet.payload_bytes);
    if (is_exposed && load(packet, label, address)) return;
    wire::Ses& ses = packet.headers.ses;
    ses.return_code = is_exposed ? wire::kSesUncorrectable : wire::kSesBadKey;
    ses.modified_length = packet.payload_bytes = ses.payload_length = 0;
    packet.payload.clear();
  }
};

}  // namespace uenic::host
