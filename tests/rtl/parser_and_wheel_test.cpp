// The two parts that do not take a pipeline record.
#include <catch2/catch.hpp>
#include <cstring>
#include <deque>
#include <map>

#include "testbench/cosim/lockstep/compare.hpp"
#include "testbench/rtl/record_bits.hpp"
#include "testbench/stress/random/random_frames.hpp"
#include "tests/rtl/block_rig.hpp"
#include "tlm/blocks/receive/ack_parser_rules.hpp"
#include "tlm/blocks/wrapping_time.hpp"

namespace uenic::test {
namespace {

testbench::OwnedFrame random_frame(const wire::WireConfig& config, testbench::Random& random) {
  wire::Packet packet = random.chance(0.2) ? wire::Packet() : testbench::random_shape(random);
  packet.pds = testbench::random_pds(random);
  testbench::OwnedFrame frame = random.chance(0.2)
                                    ? testbench::stray_frame(config, random)
                                    : testbench::dressed_frame(packet, config, random);
  if (random.chance(0.0005)) frame.bytes.resize(140'000, 0x3C);  // beyond every counter's range
  while (frame.bytes.size() > 18 && random.chance(0.4)) testbench::damage(frame, config, random);
  return frame;
}

model::AckFields model_fields(const model::Frame& frame, const model::Config& config) {
  model::Parsed parsed;
  model::parse(frame, config, parsed);
  return parsed.fields;
}

}  // namespace

TEST_CASE("ack_parser alone equals its model at each data width", "[block]") {
  const auto width = GENERATE(as<std::uint8_t>(), 0, 1, 2);
  const bool has_crc = GENERATE(false, true);
  CAPTURE(256 << width, has_crc);
  model::Config config = model::Csr().config;
  config.crc_enable = has_crc;
  BlockRig rig(model::kAckParser, width);
  Vblock_rig& pins = rig.pins;
  pins.width_i = width;
  pins.has_crc_i = has_crc ? 1 : 0;

  testbench::FramePort port(32U << width);
  testbench::RtlInputs beat;
  std::deque<model::AckFields> expected;
  std::map<model::FrameVerdict, unsigned> verdicts;
  for (unsigned done = 0; done < 10'000; rig.clock()) {
    if (rig.cycle > 1'000'000) FAIL("the parser has stopped");
    if (port.queued() == 0) port.push(random_frame({.crc = has_crc}, rig.random));
    port.drive(beat, rig.allows());
    std::memcpy(pins.tdata_i.data(), beat.rx_data.data(), beat.rx_data.size());
    pins.valid_i = beat.rx_valid ? 1 : 0;
    pins.tbytes_i = beat.rx_bytes;
    pins.tlast_i = beat.rx_last ? 1 : 0;
    pins.tuser_i = beat.rx_user ? 1 : 0;
    pins.ready_i = rig.allows() ? 1 : 0;
    rig.settle();

    if (const auto frame = port.observe(beat, pins.ready_o != 0)) {
      expected.push_back(model_fields(frame->view(), config));
    }
    if (pins.valid_o == 0 || pins.ready_i == 0) continue;
    if (expected.empty()) FAIL("more results came out than frames went in");
    testbench::compare(testbench::unpack<model::AckFields>(pins.fields_o.m_storage),
                       expected.front());
    ++verdicts[expected.front().verdict];
    expected.pop_front();
    ++done;
  }
  CHECK(verdicts.size() == (has_crc ? 13 : 12));  // every verdict came up
}

TEST_CASE("timer_wheel hands each connection back once, and by its tick", "[block]") {
  const auto tick_ns = GENERATE(8U, 100U, 128U, 1000U);
  CAPTURE(tick_ns);
  BlockRig rig(model::kEventArbiter, tick_ns);
  Vblock_rig& pins = rig.pins;
  pins.tick_period_ns_i = tick_ns;

  // An entry comes out a cycle after the one before it, and the cursor has lists to step over.
  constexpr std::uint64_t kSlackNs = 48;
  std::map<std::uint16_t, std::uint64_t> due_ns;
  std::uint64_t skipped_ns = 0;
  unsigned returned = 0;
  unsigned off_grid = 0;
  unsigned late = 0;
  for (; rig.cycle < 200'000 || !due_ns.empty(); rig.clock()) {
    if (rig.cycle > 400'000) FAIL("an entry never came back");
    // Time leaps, as under a stopped clock, until it is just short of its wrap.
    if (rig.cycle < 1000 && rig.cycle % 100 == 99 && skipped_ns < 0xFF000000)
      skipped_ns += 0x1FFFE000;
    const std::uint64_t now_ns = rig.cycle + skipped_ns;
    const auto slot = static_cast<std::uint16_t>(rig.random.below(1024));
    const bool sparse = rig.cycle > 100'000;  // few entries, mostly far off: the wheel rests
    const bool arms = rig.cycle > 1000 && rig.cycle < 200'000 && !due_ns.contains(slot) &&
                      rig.random.chance(sparse ? 0.0005 : 0.01);
    const std::uint64_t wake_ns =
        now_ns - 50 +
        rig.random.below(sparse ? 150'000 : rig.random.one_of({100U, 5000U, 100'000U}));
    pins.now_ns_i = static_cast<std::uint32_t>(now_ns);
    pins.valid_i = arms ? 1 : 0;
    pins.arm_slot_i = slot;
    pins.arm_wake_ns_i = static_cast<std::uint32_t>(wake_ns);
    rig.settle();

    if (pins.valid_o != 0) {
      const auto entry = due_ns.find(pins.due_slot_o);
      if (entry == due_ns.end()) FAIL("slot " << pins.due_slot_o << " was not on the wheel");
      if (now_ns > entry->second + kSlackNs) ++late;
      if (model::unwrap_ns(pins.tick_ns_o, now_ns) % tick_ns != 0) ++off_grid;
      due_ns.erase(entry);
      ++returned;
    }
    if (arms) due_ns[slot] = std::max(now_ns, model::first_tick_from(wake_ns, tick_ns));
  }
  CHECK(rig.cycle + skipped_ns > 0x100000000);
  CHECK(returned > 800);
  CHECK(late == 0);
  CHECK(off_grid == 0);
}

}  // namespace uenic::test
