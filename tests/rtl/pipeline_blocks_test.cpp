// Each block behind the arbiter alone: the model's record goes in without that block's part, and
// must come out with it.

// Verilator's headers do not compile after SystemC's.
#include "tests/rtl/block_bench.hpp"

#include <catch2/catch.hpp>
#include <deque>
#include <vector>

#include "testbench/cosim/compare.hpp"
#include "testbench/cosim/nic_driver.hpp"
#include "testbench/rtl/record_bits.hpp"
#include "testbench/stress/random_traffic.hpp"
#include "tlm/nic/model_nic.hpp"

namespace uenic::test {
namespace {

using nic::Txn;

constexpr std::size_t kUsefulAcks = 20'000;
constexpr std::size_t kMaxEvents = 400'000;
/// The traffic cuts a silence short if timers fill it with events.
constexpr std::uint64_t kLongestWaitNs = 200'000;

/// The free-running model under random traffic.
class Recording : public sc_core::sc_module, private tlm::tlm_analysis_if<nic::Commit> {
 public:
  SC_HAS_PROCESS(Recording);
  Recording(const sc_core::sc_module_name& name, std::uint64_t seed)
      : sc_module(name), traffic_({}, 1000, seed, bench::Focus::kBusy) {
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
    for (const bench::Action& action : traffic_.next(now_ns_, {})) {
      if (const auto* frame = std::get_if<bench::OwnedFrame>(&action))
        driver_.receive(frame->view());
      if (const auto* send = std::get_if<nic::Send>(&action)) driver_.send(*send);
      const auto* access = std::get_if<bench::RegisterWrite>(&action);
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
  bench::NicDriver driver_{"driver", nic_};
  bench::RandomTraffic traffic_;
  std::uint64_t now_ns_ = 0;
};

Txn before(nic::BlockId block, Txn txn) {
  if (block <= nic::kConnLookup) txn.lookup = {};
  if (block <= nic::kSackBitmap) txn.sack = {};
  if (block <= nic::kPacketPool) txn.pool = {};
  if (block <= nic::kCflagExtractor) txn.signal = {};
  if (block <= nic::kRateTable) txn.rate = {};
  if (block <= nic::kRetransmitTimers) txn.timer = {};
  if (block <= nic::kNscc) txn.nscc = {};
  if (block <= nic::kPathSelector) txn.path = {};
  txn.schedule = {};
  return txn;
}

void configure(Vblock_bench& pins, const nic::Config& config) {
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
  return txn.ev.kind == nic::EventKind::kWrite && txn.ev.address < nic::reg::kTimeout.offset;
}

void check_block(nic::BlockId block) {
  Recording recording("recording", block);
  sc_core::sc_start();
  REQUIRE(recording.useful_acks >= kUsefulAcks);
  const std::vector<Txn>& txns = recording.txns;

  BlockBench bench(block, 1);
  Vblock_bench& pins = bench.pins;
  nic::Csr csr;
  std::deque<std::uint64_t> entered;
  std::size_t in = 0;
  std::size_t refused = 0;
  std::size_t off_latency = 0;
  for (std::size_t out = 0; out < txns.size() && bench.cycle < 8 * txns.size(); bench.clock()) {
    // As the arbiter does, a change of configuration waits until the block is empty.
    const bool offers =
        in < txns.size() && bench.allows() && (in == out || !changes_config(txns[in]));
    if (offers && changes_config(txns[in])) csr.write(txns[in].ev.address, txns[in].ev.data);
    if (offers) bench::pack(before(block, txns[in]), pins.txn_i.m_storage);
    configure(pins, csr.config);
    pins.valid_i = offers ? 1 : 0;
    pins.ready_i = bench.allows() ? 1 : 0;
    bench.settle();

    if (bench.full_rate() && pins.ready_o == 0) ++refused;
    if (offers && pins.ready_o != 0) {
      entered.push_back(bench.cycle);
      ++in;
    }
    if (pins.valid_o == 0 || pins.ready_i == 0) continue;
    if (entered.empty()) FAIL("more events came out than went in");
    const auto rtl = bench::unpack<Txn>(pins.txn_o.m_storage);
    for (unsigned part = nic::kEventArbiter; part <= block; ++part) {
      bench::compare(static_cast<nic::BlockId>(part), rtl, txns[out]);
    }
    if (bench.unhindered() && bench.cycle - entered.front() != nic::kBlocks[block].latency_cycles) {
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

TEST_CASE("conn_lookup alone equals its model", "[block]") { check_block(nic::kConnLookup); }
TEST_CASE("sack_bitmap alone equals its model", "[block]") { check_block(nic::kSackBitmap); }
TEST_CASE("packet_pool alone equals its model", "[block]") { check_block(nic::kPacketPool); }
TEST_CASE("cflag_extractor alone equals its model", "[block]") {
  check_block(nic::kCflagExtractor);
}
TEST_CASE("rate_table alone equals its model", "[block]") { check_block(nic::kRateTable); }
TEST_CASE("retransmit_timers' decisions alone equal its model's", "[block]") {
  check_block(nic::kRetransmitTimers);
}
TEST_CASE("nscc alone equals its model", "[block]") { check_block(nic::kNscc); }
TEST_CASE("path_selector alone equals its model", "[block]") { check_block(nic::kPathSelector); }
TEST_CASE("tx_scheduler's decisions alone equal its model's", "[block]") {
  check_block(nic::kTxScheduler);
}

}  // namespace uenic::test
