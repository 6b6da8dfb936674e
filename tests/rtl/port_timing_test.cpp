// Cycle by cycle at uenic_top's ports: a race, back-pressure, and the edge of the clock.
#include <gtkwave/fstapi.h>

#include <catch2/catch.hpp>
#include <set>

#include "firmware/uenic_regs.h"
#include "testbench/cosim/cycle_rig.hpp"
#include "testbench/cosim/nic_instance.hpp"
#include "tests/support/files.hpp"
#include "tests/tlm/nic/model_rig.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::test {
namespace {

std::vector<std::uint8_t> cumulative_ack(std::uint16_t pdcid, wire::Psn psn) {
  return frame_of({.type = wire::PdsType::kAck, .dpdcid = pdcid, .cack_psn = psn});
}

/// The RTL in lockstep, and all that its ports have shown. A connection's id is its slot, and its
/// PSNs count from 0.
struct PortRig : testbench::RtlObserver {
  struct Event {
    model::Txn txn;
    std::uint64_t time_ns;
  };

  testbench::CycleRig rtl;
  std::vector<Event> events;
  std::vector<wire::Pds> sent;
  std::vector<bool> write_responses;

  explicit PortRig(const config::Settings& settings, const testbench::RtlSetup& setup = {})
      : rtl(setup, true) {
    rtl.harness().add_observer(*this);
    const uenic_config config = config::firmware_config_of(settings);
    uenic_boot(rtl.bus(), &config);
    rtl.start_time();
  }

  void on_commit(const testbench::RtlCommit& commit) override {
    events.push_back({commit.txn, commit.time_ns});
  }
  void on_sent(const testbench::SentFrame& frame) override {
    sent.push_back(wire::parse_frame(frame.bytes).pds);
  }
  void on_write(const testbench::WriteResponse& response) override {
    write_responses.push_back(response.ok);
  }

  void connect(std::uint16_t slot) {
    const uenic_route route{.ip = {0x0A000002}};  // where frame_of()'s frames come from
    REQUIRE(uenic_connect(rtl.connections(), slot, slot, 0, &route));
  }
  void post(std::uint16_t slot, std::uint32_t packets) {
    rtl.harness().registers().push({{UENIC_POST_SIZE, packets * 4096}});
    rtl.harness().registers().push({{UENIC_POST, slot}});
  }
  void ack(std::uint16_t slot, wire::Psn psn) {
    rtl.harness().frames().push({cumulative_ack(slot, psn)});
  }
  void run_until(std::uint64_t time_ns, const testbench::Throttle& throttle = {}) {
    while (rtl.now_ns() < time_ns) rtl.step(throttle);
  }
  [[nodiscard]] std::vector<wire::Psn> psns_sent(std::uint16_t slot) const {
    std::vector<wire::Psn> psns;
    for (const wire::Pds& pds : sent) {
      if (pds.is_request() && pds.spdcid == slot) psns.push_back(pds.psn);
    }
    return psns;
  }
};

/// A NIC behind its sockets, at 1 GHz.
struct EdgeRig : sc_core::sc_module, tlm::tlm_analysis_if<nic::Commit> {
  EdgeRig(const sc_core::sc_module_name& name, testbench::Engine engine)
      : sc_module(name), nic({}, engine, simulation) {
    nic->commits().bind(*this);
  }

  void write(const nic::Commit& commit) override {
    if (commit.txn.ev.kind == model::EventKind::kAck) done = commit.done;
  }
  /// From a clock edge until the NIC has finished an ACK that came `offset_ps` after that edge.
  sim::Picos finish_ps(int offset_ps) {
    const sim::Picos edge = (sim::kernel_time() / sim::kNanosecond + 100) * sim::kNanosecond;
    sc_core::wait(sim::delay_until(edge + static_cast<sim::Picos>(offset_ps)));
    const std::vector<std::uint8_t> frame = cumulative_ack(1, 0);
    driver.receive({.bytes = frame});
    driver.pause(100);
    return done - edge;
  }

  testbench::Simulation simulation;
  testbench::NicInstance nic;
  testbench::NicDriver driver{"driver", *nic};
  sim::Picos done = 0;
};

/// When a one-bit port last rose in a waveform, in picoseconds.
std::uint64_t last_rise_ps(const std::filesystem::path& waves, std::string_view port) {
  const std::unique_ptr<void, void (*)(void*)> reader(fstReaderOpen(waves.c_str()),
                                                      &fstReaderClose);
  REQUIRE(reader);
  while (const fstHier* const item = fstReaderIterateHier(reader.get())) {
    if (item->htyp != FST_HT_VAR || item->u.var.name != port) continue;
    fstReaderSetFacProcessMask(reader.get(), item->u.var.handle);
    break;
  }
  std::uint64_t rise_ps = 0;
  const auto on_change = [](void* rise, std::uint64_t time, fstHandle, const unsigned char* value) {
    if (value[0] == '1') *static_cast<std::uint64_t*>(rise) = time;
  };
  fstReaderIterBlocks(reader.get(), on_change, &rise_ps, nullptr);
  return rise_ps;
}

}  // namespace

TEST_CASE("An ACK in any cycle around an expiry voids the resend that waits for the port",
          "[ports]") {
  PortRig rig({.cc = {.algorithm = config::Algorithm::kNone},
               .retransmit = {.timeout_ns = 2000, .tick_ns = 1000, .fast = false}});
  // Packets 0 to 4 are acknowledged at 0.8 us, so packet 5 expires at the tick of 3 us. Another
  // connection's packets fill the stalled port by then.
  std::set<std::uint64_t> ack_times_ns;
  std::set<std::uint64_t> expiry_times_ns;
  int early_acks = 0;
  for (std::uint16_t round = 0; round < 40; ++round) {
    CAPTURE(round);
    const auto slot = static_cast<std::uint16_t>(2 * round + 1);
    const auto blocker = static_cast<std::uint16_t>(slot + 1);
    rig.connect(slot);
    rig.connect(blocker);
    const std::uint64_t start_ns = (rig.rtl.now_ns() / 1000 + 1) * 1000;
    rig.run_until(start_ns);
    rig.events.clear();
    rig.post(slot, 6);
    rig.run_until(start_ns + 800);
    rig.ack(slot, 4);
    rig.run_until(start_ns + 2200);
    rig.post(blocker, 8);
    rig.run_until(start_ns + 2990 + round, {.tx_ready = false});
    rig.ack(slot, 5);
    rig.run_until(start_ns + 3200, {.tx_ready = false});
    rig.run_until(start_ns + 4000);
    rig.ack(blocker, 7);
    rig.run_until(start_ns + 4100);

    std::vector<int> credits;
    int messages_sent = 0;
    int expiries = 0;
    std::uint64_t ack_ns = 0;
    model::SackResult window;
    for (const auto& [txn, time_ns] : rig.events) {
      if (txn.lookup.slot != slot || txn.sack.verdict != model::Verdict::kAccepted) continue;
      window = txn.sack;
      messages_sent += txn.schedule.message_sent ? 1 : 0;
      if (txn.ev.kind == model::EventKind::kAck) {
        credits.push_back(txn.sack.newly_acked);
        ack_ns = time_ns - start_ns;
      }
      if (txn.timer.resend == model::ResendCause::kTimeout) {
        ++expiries;
        expiry_times_ns.insert(time_ns - start_ns);
      }
    }
    ack_times_ns.insert(ack_ns);
    early_acks += expiries == 0 ? 1 : 0;
    CHECK(credits == std::vector{5, 1});
    CHECK(messages_sent == 1);
    CHECK(window.used == 0);
    CHECK(window.outstanding == 0);
    CHECK(rig.psns_sent(slot) == std::vector<wire::Psn>{0, 1, 2, 3, 4, 5});
  }
  // The race was run from both sides.
  REQUIRE(!expiry_times_ns.empty());
  CHECK(early_acks > 4);
  CHECK(*ack_times_ns.begin() + 4 <= *expiry_times_ns.begin());
  CHECK(*ack_times_ns.rbegin() >= *expiry_times_ns.rbegin() + 4);
}

TEST_CASE("With ready low for 1 to 8 cycles, every output comes once and in order", "[ports]") {
  PortRig rig(
      {.cc = {.algorithm = config::Algorithm::kNone}, .retransmit = {.timeout_ns = 1'000'000}});
  std::uint16_t slot = 0;
  using testbench::Throttle;
  for (const auto ready : {&Throttle::response_ready, &Throttle::result_ready, &Throttle::tx_ready,
                           &Throttle::host_ready}) {
    for (unsigned low_cycles = 1; low_cycles <= 8; ++low_cycles) {
      rig.connect(++slot);
      CAPTURE(slot, low_cycles);
      const auto run_throttled = [&](unsigned cycles) {
        for (unsigned cycle = 0; cycle < cycles; ++cycle) {
          Throttle throttle;
          throttle.*ready = cycle % (low_cycles + 1) == low_cycles;
          rig.rtl.step(throttle);
        }
      };
      rig.write_responses.clear();
      rig.post(slot, 6);
      std::vector<bool> accepted{true, true};
      for (unsigned write = 0; write < 9; ++write) {
        accepted.push_back(write % 3 != 0);  // the version cannot be written
        rig.rtl.harness().registers().push(
            {{accepted.back() ? UENIC_POST_SIZE : UENIC_VERSION, write}});
      }
      run_throttled(3000);
      CHECK(rig.write_responses == accepted);
      CHECK(rig.psns_sent(slot) == std::vector<wire::Psn>{0, 1, 2, 3, 4, 5});

      rig.events.clear();
      for (const wire::Psn psn : {0U, 2U, 5U}) rig.ack(slot, psn);  // in consecutive cycles
      run_throttled(300);
      std::vector<int> credits;
      for (const auto& [txn, time_ns] : rig.events) {
        if (txn.ev.kind == model::EventKind::kAck) credits.push_back(txn.sack.newly_acked);
      }
      CHECK(credits == std::vector{1, 2, 3});
    }
  }
}

TEST_CASE("A frame on a clock edge, or 1 ps from it, passes the same stages", "[ports]") {
  EdgeRig model("model", testbench::Engine::kTlm);
  EdgeRig rtl("rtl", testbench::Engine::kCosim);
  simulate([&] {
    for (EdgeRig* const nic : {&model, &rtl}) {
      CAPTURE(nic->name());
      const uenic_config config = config::firmware_config_of({});
      uenic_boot(nic->driver.bus(), &config);
      nic->driver.start_time();
      // 12 cycles to the new rate, and 3, 4, 1 and 4 in the blocks after it. The model counts them
      // from the frame's own time, and the RTL from the first edge that it has not missed.
      CHECK(nic->finish_ps(-1) == (nic == &rtl ? 24'000 : 23'999));
      CHECK(nic->finish_ps(0) == 24'000);
      CHECK(nic->finish_ps(1) == (nic == &rtl ? 25'000 : 24'001));
    }
  });
  CHECK(!rtl.simulation.failed());
}

TEST_CASE("The waveform shows the latency that the testbench reports", "[ports]") {
  const TempDir folder;
  {
    PortRig rig({}, {.core = {.waves = folder / "waves.fst"}});
    rig.connect(1);
    rig.post(1, 1);
    rig.run_until(1000);
    rig.ack(1, 0);  // of one beat
    rig.run_until(1100);
    CHECK(rig.rtl.harness().statistics().last_beat_to_rate.max_cycles == 12);
  }
  // The testbench sets an input half a cycle before the edge that takes it, and an output changes a
  // whole cycle before its edge.
  const std::uint64_t taken_ps = last_rise_ps(folder / "waves.fst", "rx_tvalid_i") + 500;
  CHECK(last_rise_ps(folder / "waves.fst", "rate_valid_o") + 1000 - taken_ps == 12'000);
}

}  // namespace uenic::test
