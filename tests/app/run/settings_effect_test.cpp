// A setting that is read and then ignored would pass every other test.
#include <catch2/catch.hpp>

#include "tests/support/scenario_run.hpp"

namespace uenic::test {

TEST_CASE("Each of the lesser settings moves a run's results", "[run]") {
  struct Group {
    const char* scenario;
    Words base;
    Words changes;
  };
  const Words dcqcn{"transport=roce",
                    "cc.algorithm=dcqcn",
                    "fabric.trim=false",
                    "fabric.load_balancing=ecmp",
                    "fabric.buffer=4MB",
                    "fabric.ecn_pmax=1",
                    "dcqcn.cnp_interval=1us",
                    "dcqcn.alpha_period=1us",
                    "dcqcn.increase_period=2us",
                    "dcqcn.increase_bytes=20KB",
                    "dcqcn.fast_recovery_steps=2"};
  const std::vector<Group> groups = {
      {"short_mix",
       {"fabric.burst_rate=1%"},
       {"nic.latency=300ns", "hw.data_width=256", "ack.on_syn=false", "wire.npm_port=5000",
        "wire.header_bytes=160", "fabric.burst_rate=2%", "fabric.burst_frames=2",
        "fabric.reorder_delay=3us", "fabric.npm_threshold=10KB", "fabric.npm_interval=300ns"}},
      {"short_trimmed_incast",
       {},
       {"cc.base_rtt=20us", "cc.target_delay=1us", "spray.entropies=2"}},
      {"short_trimmed_incast",
       {"topology.dead_link=leaf1-spine1", "retransmit.fast=false"},
       {"spray.freeze=0"}},
      {"fast_resend", {"retransmit.reorder_max=50us"}, {"retransmit.reorder_min=3us"}},
      {"short_incast",
       {"transport=roce", "fabric.pfc=true", "fabric.ecn=false", "fabric.xoff=100KB"},
       {"fabric.xon=1KB", "fabric.shared_buffer=300KB", "fabric.pause_quanta=500", "roce.dscp=27"}},
      {"one_loss", {"transport=roce", "roce.recovery=qp_error"}, {"roce.reset_time=1ms"}},
      {"stalled_receiver", {}, {"roce.receive_buffer=200KB"}},
      {"short_trimmed_incast",
       dcqcn,
       {"roce.cnp_dscp=49", "dcqcn.gain=0.25", "dcqcn.cnp_interval=9us", "dcqcn.alpha_period=200ns",
        "dcqcn.increase_period=5us", "dcqcn.increase_bytes=50KB", "dcqcn.fast_recovery_steps=1",
        "dcqcn.additive_step=10Gbps", "dcqcn.hyper_step=20Gbps"}},
  };
  for (const Group& group : groups) {
    const auto results_with = [&](const Words& change) {
      const ScenarioRun run(vector_path(group.scenario),
                            set(group.base + change) + Words{"--capture", "1", "--no-report"});
      CAPTURE(change, run.err);
      REQUIRE(run.status == 0);
      return std::hash<std::string>()(read_file(run.folder() / "flows.csv") +
                                      read_file(run.folder() / "1.pcapng"));
    };
    const std::size_t unchanged = results_with({});
    for (const std::string& change : group.changes) {
      CAPTURE(group.scenario, change);
      CHECK(results_with({change}) != unchanged);
    }
  }
}

}  // namespace uenic::test
