#include "tests/app/run/random_scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

#include "testbench/stress/random.hpp"

namespace uenic::test {
namespace {

/// No expression draws twice, as C++ leaves the order of its operands open.
class ScenarioDraw {
 public:
  ScenarioDraw(std::uint64_t seed, Fit fit)
      : random_(seed), is_for_rtl_(fit == Fit::kRtl), has_faults_(seed % 2 == 1) {
    add("format_version = 1\nseed = {}", seed);
    draw_topology();
    draw_line();
    is_roce_ = !is_for_rtl_ && !is_ring_ && random_.chance(0.04);
    is_roce_ ? draw_roce() : draw_uet();
    if (has_faults_) draw_trip_faults();
    // Tables follow the last key.
    draw_flows();
    if (random_.chance(0.6)) draw_pattern();
    if (random_.chance(0.2)) draw_odd_cable();
    if (!is_roce_ && random_.chance(0.2)) draw_commands();
    if (has_faults_) draw_link_faults();
  }

  [[nodiscard]] RandomScenario scenario() const { return {text_, has_faults_, busy_hosts_}; }

 private:
  using Values = std::initializer_list<std::string_view>;

  template <typename... Arguments>
  void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }
  void choose(std::string_view key, Values values) {
    add("{} = '{}'", key, random_.one_of(values));
  }
  bool vary(double chance, std::string_view key, Values values) {
    const bool is_varied = random_.chance(chance);
    if (is_varied) choose(key, values);
    return is_varied;
  }
  std::uint32_t any_host() { return random_.below(busy_hosts_); }
  std::uint32_t host_other_than(std::uint32_t host) {
    return (host + 1 + random_.below(busy_hosts_ - 1)) % busy_hosts_;
  }

  void draw_topology() {
    const auto kind =
        random_.one_of<std::string_view>({"star", "leaf_spine", "leaf_spine", "fat_tree", "ring"});
    is_ring_ = kind == "ring";
    busy_hosts_ = 2 + random_.below(is_for_rtl_ ? 4 : random_.one_of({3U, 14U, 14U, 70U}));
    if (is_ring_) busy_hosts_ = std::min(busy_hosts_, 15U);
    add("topology.kind = '{}'\ntopology.hosts = {}", kind, busy_hosts_ + 1);
    if (is_ring_) trunk_ = "from = 'switch0'\nto = 'switch1'";
    if (kind == "leaf_spine") {
      add("topology.hosts_per_leaf = {}", 1 + random_.below(std::min(busy_hosts_, 8U)));
      const std::uint32_t spines = 1 + random_.below(6);
      add("topology.spines = {}", spines);
      if (spines > 1 && random_.chance(0.2)) add("topology.slow_spines = 1");
      trunk_ = fmt::format("from = 'spine{}'\nto = 'leaf0'", random_.below(spines));
    }
    if (kind != "star") vary(0.2, "topology.uplink_rate", {"50Gbps", "100Gbps", "800Gbps"});
    if (!vary(0.4, "topology.link_latency", {"0ns", "30ns", "100ns", "333ns", "4us"}) &&
        !is_for_rtl_) {
      vary(0.15, "topology.link_latency", {"25us", "500us"});
    }
    vary(0.2, "topology.switch_latency", {"7ns", "400ns", "1500ns"});
  }

  void draw_line() {
    if (!vary(0.35, "nic.line_rate", {"25Gbps", "100Gbps", "200Gbps", "800Gbps"}) && !is_for_rtl_) {
      vary(0.1, "nic.line_rate", {"2500Mbps", "10Gbps"});
    }
    if (random_.chance(0.25)) mtu_bytes_ = random_.one_of({256U, 1024U, 2048U});
  }

  // Lossless, as go-back-N may give up on a fabric that drops. On a ring, PFC could deadlock.
  void draw_roce() { add("transport = 'roce'\nfabric.pfc = true\nnic.mtu = {}", mtu_bytes_); }

  void draw_uet() {
    if (random_.chance(0.1)) mtu_bytes_ = random_.one_of({1400U, 9000U, 16383U});
    add("nic.mtu = {}", mtu_bytes_);
    if (is_for_rtl_ || !vary(0.15, "cc.algorithm", {"rccc", "nscc+rccc"})) {
      vary(0.5, "cc.algorithm", {"nscc", "nscc", "nscc", "none"});
    }
    vary(0.5, "fabric.load_balancing", {"spray", "reps"});
    vary(0.1, "spray.entropies", {"1", "4", "32"});
    vary(0.1, "nic.clock", {"390.625MHz", "700MHz", "2GHz"});
    vary(0.15, "ack.every", {"1", "3", "32"});
    vary(0.1, "ack.flush", {"0ns", "50ns", "3us"});
    vary(0.1, "ack.on_mark", {"true"});
    vary(0.1, "ack.on_syn", {"false"});
    vary(0.1, "wire.extension", {"false"});
    vary(0.15, "wire.crc", {"true"});
    vary(0.15, "wire.encapsulation", {"ip"});
    vary(0.1, "retransmit.fast", {"false"});
    vary(0.1, "retransmit.by_firmware", {"true"});
    vary(0.1, "retransmit.tick", {"200ns", "4us"});
    vary(0.15, "connection.idle_timeout", {"0ns", "2us", "40us"});
    if (!is_for_rtl_) draw_hardware();
    draw_switches();
  }

  void draw_hardware() {
    vary(0.15, "hw.connections", {"4", "16", "128"});
    vary(0.15, "hw.window", {"64", "1024"});
    vary(0.15, "hw.packet_pool", {"32", "128", "512"});
    vary(0.1, "hw.data_width", {"256", "1024"});
    vary(0.1, "nic.latency", {"0ns", "500ns"});
  }

  void draw_switches() {
    vary(0.2, "fabric.npm", {"true"});
    if (!is_ring_ && vary(is_for_rtl_ ? 0.25 : 0.06, "fabric.pfc", {"true"})) return;
    vary(0.3, "fabric.trim", {"true"});
    vary(0.05, "fabric.ecn", {"false"});
    if (vary(0.4, "fabric.buffer", {"60KB", "150KB", "20MB"})) {
      add("fabric.ecn_min = '20KB'\nfabric.ecn_max = '50KB'");
    }
  }

  void draw_trip_faults() {
    vary(0.5, "fabric.loss_rate", {"0.2%", "2%", "15%"});
    vary(0.2, "fabric.burst_rate", {"0.2%", "2%"});
    vary(0.25, "fabric.corruption_rate", {"0.2%", "3%"});
    vary(0.3, "fabric.duplication_rate", {"2%", "30%", "100%"});
    if (vary(0.35, "fabric.reorder_rate", {"2%", "30%", "100%"})) {
      choose("fabric.reorder_delay", {"300ns", "8us", "300us"});
    }
    if (!is_roce_) vary(0.2, "retransmit.max_retries", {"0", "1", "2"});
  }

  [[nodiscard]] std::uint32_t packet_budget() const { return is_for_rtl_ ? 200 : 4000; }

  void draw_work(std::uint32_t most_packets) {
    // Mostly whole packets and round times, so that frames meet in one picosecond.
    std::uint32_t bytes = random_.below(std::max(most_packets, 1U) + 1) * mtu_bytes_;
    if (random_.chance(0.3)) bytes += random_.one_of({1U, 16U, 100U, mtu_bytes_ - 1});
    add("size = {}", bytes);
    if (random_.chance(0.25)) add("message_size = {}", bytes / (2 + random_.below(40)) + 1);
    if (random_.chance(0.25)) add("start = '{}ns'", 250 * random_.below(200));
    vary(0.4, "operation", {"send", is_roce_ ? "write" : "read"});
    if (is_roce_) return;
    vary(0.25, "delivery", {"rod"});
    vary(0.15, "connection", {"own"});
  }

  void draw_flows() {
    const std::uint32_t flows =
        1 + random_.below(is_for_rtl_ ? 5 : random_.one_of({3U, 12U, 150U}));
    const std::uint32_t hub = any_host();
    const double hub_share = random_.one_of({0.0, 0.5, 1.0});
    const bool hub_receives = random_.chance(0.7);
    const double follower_share = random_.one_of({0.0, 0.0, 0.0, 0.4});
    std::uint32_t last_dst = 0;
    for (std::uint32_t flow = 0; flow < flows; ++flow) {
      const bool follows = flow != 0 && random_.chance(follower_share);
      const bool meets_hub = !follows && random_.chance(hub_share);
      std::uint32_t src = meets_hub ? hub : follows && random_.chance(0.9) ? last_dst : any_host();
      std::uint32_t dst = host_other_than(src);
      if (meets_hub && hub_receives) std::swap(src, dst);
      add("\n[[flow]]\nsrc = {}\ndst = {}", src, dst);
      if (follows) add("after = [{}]", flow - 1);
      draw_work(std::min(packet_budget() / flows, 1000U));
      last_dst = dst;
    }
  }

  void draw_pattern() {
    const auto kind = random_.one_of<std::string_view>(
        {"incast", "incast", "permutation", "all_to_all", "ring_allreduce", "poisson"});
    const bool pairs_all = kind == "all_to_all" || kind == "ring_allreduce";
    const std::uint32_t members = pairs_all ? std::min(busy_hosts_, 12U) : busy_hosts_;
    std::vector<std::uint32_t> hosts(members);
    std::iota(hosts.begin(), hosts.end(), 0);
    add("\n[[generator]]\nkind = '{}'\nhosts = [{}]", kind, fmt::join(hosts, ", "));
    if (kind != "poisson") {
      return draw_work(packet_budget() / members / (kind == "all_to_all" ? members : 1));
    }
    add("size = {}", mtu_bytes_ * (1 + random_.below(6)));
    choose("load", {"20%", "60%"});
    // At half load, a byte takes 1/25 ns of a 400 Gb/s line.
    add("duration = '{}ns'", packet_budget() / members * mtu_bytes_ / 50);
  }

  void draw_cable() {
    !trunk_.empty() && random_.chance(0.5) ? add("\n[[link]]\n{}", trunk_)
                                           : add("\n[[link]]\nhost = {}", any_host());
  }

  void draw_odd_cable() {
    draw_cable();
    if (!vary(0.5, "rate", {"25Gbps", "100Gbps"})) choose("latency", {"150ns", "2500ns", "20us"});
  }

  void draw_commands() {
    for (std::uint32_t count = 1 + random_.below(4); count != 0; --count) {
      add("\n[[ethtool]]\nat = '{}ns'", 500 * random_.below(16));
      const std::uint32_t host = any_host();
      if (random_.chance(0.5)) {
        add("command = '-S eth{}'", host);
      } else {
        add("command = '--set-cc eth{} {}'", host,
            random_.one_of<std::string_view>(
                {"decrease_factor 4", "weight_rtt 0", "rtt_target auto"}));
      }
      if (random_.chance(0.3)) add("every = '3us'\ntimes = 4");
    }
  }

  void draw_link_faults() {
    if (random_.chance(0.25)) {
      draw_cable();
      choose("loss_rate", {"1%", "30%"});
    }
    for (std::uint32_t outages = random_.one_of({0U, 0U, 1U, 2U}); outages != 0; --outages) {
      draw_cable();
      const std::uint32_t down_ns = random_.below(40'000);
      add("down = '{}ns'", down_ns);
      if (random_.chance(0.4)) add("both_ways = false");
      if (is_for_rtl_ || random_.chance(0.8)) {
        add("up = '{}ns'", down_ns + random_.one_of({700U, 30'000U, 2'000'000U}));
      }
    }
    add("\n[[drop]]\nflow = 0\npacket = 0\ntimes = {}", random_.one_of({1, 1, 2, 6}));
    if (random_.chance(0.5)) add("ack = true");
  }

  testbench::Random random_;
  bool is_for_rtl_;
  bool has_faults_;
  bool is_ring_ = false;
  bool is_roce_ = false;
  std::uint32_t busy_hosts_ = 0;  // one more is idle
  std::uint32_t mtu_bytes_ = 4096;
  std::string trunk_;  // the ends of a cable between switches, if one is known
  std::string text_;
};

}  // namespace

RandomScenario draw_scenario(std::uint64_t seed, Fit fit) {
  return ScenarioDraw(seed, fit).scenario();
}

}  // namespace uenic::test
