#pragma once

#include <tlm_utils/simple_target_socket.h>
#include <catch2/catch.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "tests/nic/model_bench.hpp"
#include "tlm/fabric/addresses.hpp"
#include "tlm/host/host_engine.hpp"
#include "tlm/host/peer_route.hpp"
#include "tlm/sim/hash.hpp"

namespace uenic::test {

using Bytes = std::vector<std::uint8_t>;

/// A model NIC with the plainest of firmware, a host engine, and memory that starts out as noise.
class TestHost : public sc_core::sc_module,
                 private host::ConnectionControl,
                 private bench::FirmwareBus,
                 private tlm::tlm_analysis_if<nic::Commit> {
 public:
  static constexpr std::size_t kMemoryBytes = 1 << 19;

  TestHost(const sc_core::sc_module_name& name, sim::Calendar& calendar, std::uint32_t number)
      : sc_module(name),
        address(fabric::host_address(number)),
        nic("nic", {}, {1, sc_core::SC_NS}, &calendar),
        engine("engine", calendar, nic, *this, {.read_timeout = 5'000 * sim::kMicrosecond}),
        doorbell_("doorbell", calendar) {
    doorbell_.socket.bind(nic.doorbells);
    nic.commits().bind(*this);
    for (std::size_t at = 0; at < kMemoryBytes; ++at) {
      memory.push_back(static_cast<std::uint8_t>(sim::hash_of(number, at)));
    }
    memory_socket_.register_b_transport(this, &TestHost::access);
    engine.memory().bind(memory_socket_);
    engine.set_interrupt([this] {
      while (const std::optional<host::Completion> entry = engine.poll()) {
        completions.push_back(*entry);
        if (on_completion) on_completion(*entry);
      }
    });
  }

  void boot() {
    const uenic_config config = bench::firmware_config_of({});
    uenic_boot(driver_.bus(), &config);
    const uenic_route own = bench::route_to(fabric::mac_of(address), address);
    uenic_set_address(driver_.bus(), own.mac, own.ip);
  }
  void start_time() { driver_.start_time(); }

  host::ConnectionId connect(const TestHost& peer, bool in_order = false) {
    return engine.connect({peer.address, fabric::mac_of(peer.address), in_order});
  }

  wire::IpAddress address;
  nic::ModelNic nic;
  host::HostEngine engine;
  Bytes memory;
  std::vector<host::Completion> completions;
  std::function<void(const host::Completion&)> on_completion;

 private:
  void open(std::uint16_t slot, std::uint16_t pdcid, wire::Psn start_psn, std::uint16_t entropy,
            const host::Peer& peer) override {
    uenic_route route = host::route_of(peer, entropy);
    route.rtt_target_ns = 5000;
    REQUIRE(uenic_connect(connections(), pdcid, slot, start_psn, &route));
  }
  void close(std::uint16_t pdcid) override { uenic_close(connections(), pdcid); }

  std::uint32_t read(std::uint32_t /*address*/) override { return nic::Hardware().lookup_rows(); }
  void write(std::uint32_t offset, std::uint32_t data) override {
    doorbell_.write_word(offset, data);
  }
  void write(const nic::Commit& commit) override {
    const nic::ErrorCause error = commit.txn.timer.error;
    if (error == nic::ErrorCause::kNone) return;
    engine.fail(commit.txn.lookup.slot, error == nic::ErrorCause::kRetryLimit
                                            ? host::Status::kRetryLimit
                                            : host::Status::kRefused);
  }

  void access(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    const std::size_t bytes = payload.get_data_length();
    if (payload.get_address() + bytes > memory.size()) {
      return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
    std::uint8_t* const place = &memory[payload.get_address()];
    if (payload.is_read()) std::copy_n(place, bytes, payload.get_data_ptr());
    if (payload.is_write()) std::copy_n(payload.get_data_ptr(), bytes, place);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  host::Dma doorbell_;
  bench::NicDriver driver_{"driver", nic};
  tlm_utils::simple_target_socket<TestHost> memory_socket_{"memory"};
};

/// One direction of a cable of 1 us.
class TestCable : public sc_core::sc_module {
 public:
  TestCable(const sc_core::sc_module_name& name, sim::Calendar& calendar, TestHost& from,
            TestHost& to)
      : sc_module(name), calendar_(calendar) {
    from.nic.line_out.bind(in_);
    out_.bind(to.nic.line_in);
  }

  sim::Picos jitter_ps = 0;  ///< each frame takes a random part of this longer
  unsigned loss_percent = 0;
  std::size_t overtaken = 0;  ///< frames that arrived after a later one

 private:
  void take(wire::DescriptorPtr& frame, sc_core::sc_time& delay) {
    if (sim::hash_of(++frames_, 1) % 100 < loss_percent) return;
    const sim::Picos arrival =
        sim::time_after(delay) + sim::kMicrosecond + sim::hash_of(frames_, 2) % (jitter_ps + 1);
    overtaken += arrival < latest_arrival_ ? 1 : 0;
    latest_arrival_ = std::max(latest_arrival_, arrival);
    calendar_.at<&TestCable::deliver>(arrival, *this, frame.release());
  }
  void deliver(wire::Descriptor* held) {
    wire::DescriptorPtr frame(held);
    sc_core::sc_time delay = sim::delay_until(calendar_.now());
    out_->b_transport(frame, delay);
  }

  sim::Calendar& calendar_;
  sim::TargetSocket<wire::DescriptorPtr, TestCable> in_{"in", *this, &TestCable::take};
  sim::InitiatorSocket<wire::DescriptorPtr> out_{"out"};
  std::uint64_t frames_ = 0;
  sim::Picos latest_arrival_ = 0;
};

/// Two hosts, back to back.
struct HostPair {
  sim::Calendar calendar{"calendar"};
  TestHost near{"near", calendar, 0};
  TestHost far{"far", calendar, 1};
  TestCable there{"there", calendar, near, far};
  TestCable back{"back", calendar, far, near};

  /// Boots both, and runs `story` in a SystemC thread. Once a process.
  void run(const std::function<void()>& story) {
    simulate([&] {
      near.boot();
      far.boot();
      near.start_time();
      far.start_time();
      story();
    });
  }

  static void pass_us(double duration) { sc_core::wait(duration, sc_core::SC_US); }
  /// Longer than all retries and the timeout of a READ.
  static void settle() { pass_us(20'000); }
};

}  // namespace uenic::test
