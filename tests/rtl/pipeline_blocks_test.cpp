// Each block behind the arbiter alone: the model's record goes in without that block's part, and
// must come out with it.

// Verilator's headers do not compile after SystemC's.
#include "tests/rtl/block_rig.hpp"

#include <catch2/catch.hpp>
#include <deque>
#include <vector>

#include "testbench/cosim/lockstep/compare.hpp"
#include "testbench/cosim/nic_driver.hpp"
#include "testbench/rtl/record_bits.hpp"
#include "testbench/stress/random/random_traffic.hpp"
#include "tlm/nic/model_nic.hpp"

namespace uenic::test {
namespace {

using model::Txn;

constexpr std::size_t kUsefulAcks = 20'000;
constexpr std::size_t kMaxEvents = 400'000;
/// The traffic cuts a silence short if timers fill it with events.
constexpr std::uint64_t kLongestWaitNs = 200'000;

/// The free-running model under random traffic.
class Recording : public sc_core::sc_module, private tlm::tlm_analysis_if<nic::Commit> {
 public:
  SC_HAS_PROCESS(Recording);
  Recording(const sc_core::sc_module_name& name, std::uint64_t seed)
      : sc_module(name), traffic_({}, 1000, seed, testbench::Focus::kBusy) {
    nic_.commits().bind(*this);
    SC_THREAD(run);
  }

  std::vector<Txn> txns;
  std::size_t useful_acks = 0;

 private:
  void run() {
    feed();
    driver_.start_time();
    while (useful_acks < kUsefulAcks && txns.size() < kMaxEvents) {
      now_ns_ = std::clamp(traffic_.quiet_until_ns(), now_ns_ + 1, now_ns_ + kLongestWaitNs);
      driver_.wait_until(now_ns_);
      feed();
    }
    sc_core::sc_pause();
  }

  void feed() {
    for (const testbench::Action& action : traffic_.next(now_ns_, {})) {
      if (const auto* frame = std::get_if<testbench::OwnedFrame>(&action))
        driver_.receive(frame->view());
      if (const auto* send = std::get_if<model::Send>(&action)) driver_.send(*send);
      const auto* access = std::get_if<testbench::RegisterWrite>(&action);
      if (access != nullptr && access->strobes == 0xF) {
        driver_.access(tlm::TLM_WRITE_COMMAND, access->write.address, access->write.data);
      }
    }
  }

  void write(const nic::Commit& commit) override {
    txns.push_back(commit.txn);
    if (commit.txn.sack.newly_acked != 0) ++useful_acks;
    now_ns_ = std::max(now_ns_, commit.time_ns);
    traffic_.observe(commit.txn, commit.time_ns);
  }

  nic::ModelNic nic_{"nic", {}, sc_core::sc_time(1, sc_core::SC_NS)};
  testbench::NicDriver driver_{"driver", nic_};
  testbench::RandomTraffic traffic_;
  std::uint64_t now_ns_ = 0;
};

Txn before(model::BlockId block, Txn txn) {
  if (block <= model::kConnLookup) txn.lookup = {};
  if (block <= model::kSackBitmap) txn.sack = {};
  if (block <= model::kPacketPool) txn.pool = {};
  if (block <= model::kCflagExtractor) txn.signal = {};
  if (block <= model::kRateTable) txn.rate = {};
  if (block <= model::kRetransmitTimers) txn.timer = {};
  if (block <= model::kNscc) txn.nscc = {};
  if (block <= model::kPathSelector) txn.path = {};
  txn.schedule = {};
  return txn;
}

void configure(Vblock_rig& pins, const model::Config& config) {
  pins.clock_offset_ns_i = config.clock_offset_ns;
  pins.rtt_target_ns_i = config.rtt_target_ns;
  pins.own_targets_i = config.cc_own_targets ? 1 : 0;
  pins.npm_max_age_ns_i = config.npm_max_age_ns;
  pins.mtu_bytes_i = config.mtu_bytes;
  pins.overhead_bytes_i = config.mtu_overhead_bytes;
  pins.cc_enable_i = config.cc_enable ? 1 : 0;
  pins.limit_step_i = config.cc_limit_step ? 1 : 0;
  pins.line_rate_mbps_i = config.line_rate_mbps;
  pins.min_rate_mbps_i = config.min_rate_mbps;
  pins.max_retries_i = config.retransmit_max_retries;
  pins.by_firmware_i = config.retransmit_by_firmware ? 1 : 0;
  pins.fast_i = config.retransmit_fast ? 1 : 0;
  pins.reorder_shift_i = config.retransmit_reorder_shift;
  pins.reorder_min_ns_i = config.reorder_min_ns;
  pins.reorder_max_ns_i = config.reorder_max_ns;
  pins.probe_ns_i = config.probe_ns;
  pins.spread_i = config.retransmit_spread ? 1 : 0;
  pins.extension_i = config.extension_enable ? 1 : 0;
  pins.cc_nscc_i = config.cc_nscc ? 1 : 0;
  pins.spare_last_hop_i = config.cc_spare_last_hop ? 1 : 0;
  pins.counted_bytes_i = config.counted_beyond_payload;
  pins.base_rtt_ns_i = config.nscc_base_rtt_ns;
  pins.target_delay_ns_i = config.nscc_target_ns;
  pins.max_rate_i = config.nscc_max_rate_q12;
  pins.alpha_i = config.nscc_alpha_q10;
  pins.fair_bytes_i = config.nscc_fair_bytes;
  pins.eta_bytes_i = config.nscc_eta_bytes;
  pins.fast_gain_i = config.nscc_fast_q10;
  pins.spray_mask_i = config.spray_mask;
  pins.recycle_i = config.spray_recycle ? 1 : 0;
  pins.freeze_ns_i = config.spray_freeze_ns;
}

bool changes_config(const Txn& txn) {
  return txn.ev.kind == model::EventKind::kWrite && txn.ev.address < model::reg::kTimeout.offset;
}

void check_block(model::BlockId block) {
  Recording recording("recording", block);
  sc_core::sc_start();
  REQUIRE(recording.useful_acks >= kUsefulAcks);
  const std::vector<Txn>& txns = recording.txns;

  BlockRig rig(block, 1);
  Vblock_rig& pins = rig.pins;
  model::Csr csr;
  std::deque<std::uint64_t> entered;
  std::size_t in = 0;
  std::size_t refused = 0;
  std::size_t off_latency = 0;
  for (std::size_t out = 0; out < txns.size() && rig.cycle < 8 * txns.size(); rig.clock()) {
    // As the arbiter does, a change of configuration waits until the block is empty.
    const bool offers =
        in < txns.size() && rig.allows() && (in == out || !changes_config(txns[in]));
    if (offers && changes_config(txns[in])) csr.write(txns[in].ev.address, txns[in].ev.data);
    if (offers) testbench::pack(before(block, txns[in]), pins.txn_i.m_storage);
    configure(pins, csr.config);
    pins.valid_i = offers ? 1 : 0;
    pins.ready_i = rig.allows() ? 1 : 0;
    rig.settle();

    if (rig.full_rate() && pins.ready_o == 0) ++refused;
    if (offers && pins.ready_o != 0) {
      entered.push_back(rig.cycle);
      ++in;
    }
    if (pins.valid_o == 0 || pins.ready_i == 0) continue;
    if (entered.empty()) FAIL("more events came out than went in");
    const auto rtl = testbench::unpack<Txn>(pins.txn_o.m_storage);
    for (unsigned part = model::kEventArbiter; part <= block; ++part) {
      testbench::compare(static_cast<model::BlockId>(part), rtl, txns[out]);
    }
    if (rig.unhindered() && rig.cycle - entered.front() != model::kBlocks[block].latency_cycles) {
      ++off_latency;
    }
    entered.pop_front();
    ++out;
  }
  CHECK(in == txns.size());
  CHECK(entered.empty());
  CHECK(refused == 0);
  CHECK(off_latency == 0);
}

}  // namespace

TEST_CASE("conn_lookup alone equals its model", "[block]") { check_block(model::kConnLookup); }
TEST_CASE("sack_bitmap alone equals its model", "[block]") { check_block(model::kSackBitmap); }
TEST_CASE("packet_pool alone equals its model", "[block]") { check_block(model::kPacketPool); }
TEST_CASE("cflag_extractor alone equals its model", "[block]") {
  check_block(model::kCflagExtractor);
}
TEST_CASE("rate_table alone equals its model", "[block]") { check_block(model::kRateTable); }
TEST_CASE("retransmit_timers' decisions alone equal its model's", "[block]") {
  check_block(model::kRetransmitTimers);
}
TEST_CASE("nscc alone equals its model", "[block]") { check_block(model::kNscc); }
TEST_CASE("path_selector alone equals its model", "[block]") { check_block(model::kPathSelector); }
TEST_CASE("tx_scheduler's decisions alone equal its model's", "[block]") {
  check_block(model::kTxScheduler);
}

}  // namespace uenic::test
