// What people write. Where the program can write it too, that must read back the same.

#include <cstring>

#include "app/control/protocol.hpp"
#include "app/diagnose/counter_files.hpp"
#include "app/diagnose/diagnosis_text.hpp"
#include "testbench/ethtool/table_csv.hpp"
#include "testbench/scenario/htsim/cm_file.hpp"
#include "testbench/scenario/htsim/topo_file.hpp"
#include "testbench/scenario/scenario.hpp"
#include "testbench/trace_text/compile_trace.hpp"
#include "testbench/trace_text/parse_trace.hpp"
#include "tests/fuzz/target.hpp"
#include "tlm/config/settings.hpp"

namespace uenic::fuzz {
namespace {

void fuzz_trace(std::string_view input) {
  constexpr std::size_t kMostFramesBuilt = 500;  // a line can ask for millions
  std::size_t frames = 0;
  for (const auto& statement : testbench::trace::parse_trace(input, "input").statements) {
    frames += statement.frames;
  }
  if (frames > kMostFramesBuilt) return;
  std::filesystem::remove(scratch_path("output.pcap"));
  testbench::compile_trace(as_file("input.trace", input), scratch_path("output.pcap"));
}

void fuzz_scenario(std::string_view input) {
  testbench::read_scenario(as_file("input.toml", input), {}, std::nullopt);
}

void fuzz_cm(std::string_view input) {
  const std::filesystem::path path = as_file("input.cm", input);
  constexpr std::uint32_t kMostHostsBuilt = 64;
  if (testbench::read_cm_file(path).hosts > kMostHostsBuilt) return;
  const std::array<std::string, 1> assignments{"topology.kind=fat_tree"};
  testbench::read_htsim_scenario({path}, assignments, std::nullopt);
}

Seeds cm_seeds() {
  Seeds seeds = examples_in("guides/htsim.md", "cm");
  for (std::string& seed : seeds) seed.replace(0, seed.find('\n'), "Nodes 16");
  seeds.emplace_back(
      "Nodes 16\nConnections 5\nTriggers 2\nFailures 1\n"
      "0->9 id 1 msg start 0 size 9000\n0->9 id 1 msg start 0 size 500\n"
      "1->2 start 1 size 1 recv_done_trigger 1\n2->3 trigger 1 size 1 send_done_trigger 2\n"
      "3->4 trigger 2 size 1\ntrigger id 1 oneshot\ntrigger id 2 multishot\n"
      "failure switch_type AGG switch_id 0 link_id 1\n");
  return seeds;
}

void fuzz_topo(std::string_view input) {
  std::vector<std::string> warnings;
  static_cast<void>(testbench::read_topo_file(as_file("input.topo", input), warnings));
}

Seeds topo_seeds() {
  const std::string link = "Downlink_speed_Gbps 200\nDownlink_Latency_ns 100\n";
  Seeds seeds = examples_in("guides/htsim.md", "topo");
  seeds.push_back("Nodes 8\nTiers 3\nPodsize 4\nTier 0\n" + link + "Radix_Down 2\nRadix_Up 2\n" +
                  "Tier 1\n" + link + "Radix_Down 2\nRadix_Up 2\nSwitch_Latency_ns 20\n" +
                  "Tier 2\n" + link + "Radix_Down 4\nBundle 2\n");
  return seeds;
}

Seeds assignments_of(const config::Settings& settings) {
  Seeds lines;
  for (const auto& [key, value] : config::list_settings(settings))
    lines.push_back(std::string(key).append(1, '=').append(value));
  return lines;
}

config::Settings settings_from(const Seeds& assignments) {
  config::Settings settings;
  for (const std::string& assignment : assignments) config::apply_setting(settings, assignment);
  return settings;
}

// An assignment on each line. Every kind of quantity is some key's.
void fuzz_settings(std::string_view input) {
  const config::Settings settings = settings_from(split(input, '\n'));
  const Seeds listed = assignments_of(settings);
  require(assignments_of(parse_again([&] { return settings_from(listed); })) == listed,
          "listed settings read back the same");
  config::validate(settings);
}

void fuzz_rate_table(std::string_view input) {
  const uenic_rate_table table = testbench::parse_table_csv(std::string(input), "input");
  const uenic_rate_table again = parse_again(
      [&] { return testbench::parse_table_csv(testbench::format_table_csv(table), "output"); });
  require(std::memcmp(&table, &again, sizeof table) == 0, "a table reads back the same");
}

Seeds rate_table_seeds() {
  Seeds seeds = vector_texts("tables", ".csv");
  seeds.push_back(seeds.front());
  std::replace(seeds.back().begin(), seeds.back().end(), ',', ';');
  return seeds;
}

void fuzz_counters(std::string_view input) {
  const app::CounterSheet sheet =
      app::read_counters(std::vector<std::string>{as_file("input.csv", input)});
  const app::Diagnosis diagnosis = app::diagnose(sheet.ports);
  require(!diagnosis.evidence.empty() && !app::diagnosis_as_text(diagnosis).empty() &&
              !app::diagnosis_as_json(diagnosis).empty(),
          "a verdict has evidence");
}

Seeds counters_seeds() {
  const std::string plain =
      "switch,port,peer,speed_gbps,utilization,tx_packets,drops,trims,ecn_marks,pause_sent,"
      "pause_received,paused_fraction,max_queue_bytes\n"
      "leaf0,0,host0,400,0.9,90000,2000,0,500,60,0,0,492000\n"
      "leaf0,5,spine1,400G,95%,\"3,909\",0,300,589,0,70,0.6,1.2E+07\n"
      "leaf0,7,spine3,400,0,0,0,0,0,0,0,0,0\n"
      "spine1,0,leaf0,400,0.1,1 234,0,0,0,70,0,0.2,100\n";
  std::string european = plain;
  std::replace(european.begin(), european.end(), ',', ';');
  std::replace(european.begin(), european.end(), '.', ',');
  std::erase(european, '"');
  european.replace(european.find("3;909"), 5, "3.909");
  return {plain, european};
}

// A request carries the words of `uenic control` or `uenic ethtool`.
void fuzz_control(std::string_view input) {
  if (!input.starts_with('u')) {
    static_cast<void>(app::decode_reply(input));
    return;
  }
  const std::string request = app::encode_request(app::decode_request(input));
  require(app::encode_request(parse_again([&] { return app::decode_request(request); })) == request,
          "a request reads back the same");
}

Seeds control_seeds() {
  Seeds seeds{"ok\ntext\n", "refused\nwhy"};
  for (std::string words : {"control step 10us", "control status", "ethtool --show-cc eth0",
                            "ethtool --set-cc eth1 algorithm uec rtt_target 5000",
                            "ethtool --set-cc eth0 decrease_factor 2.5"}) {
    std::replace(words.begin(), words.end(), ' ', '\n');
    seeds.push_back("uenic control 1\n" + words + "\n\n");
  }
  seeds.push_back("uenic control 1\nethtool\n--set-cc\neth0\ntable\n-\n\n" +
                  rate_table_seeds().front());
  return seeds;
}

}  // namespace

std::vector<Target> text_targets() {
  return {{"trace", 70'000, fuzz_trace, [] { return vector_texts("replay", ".trace"); }},
          {"scenario", 60'000, fuzz_scenario, [] { return vector_texts("run", ".toml"); }},
          {"cm", 60'000, fuzz_cm, cm_seeds},
          {"topo", 50'000, fuzz_topo, topo_seeds},
          {"settings", 20'000, fuzz_settings, [] { return assignments_of({}); }},
          {"rate_table", 60'000, fuzz_rate_table, rate_table_seeds},
          {"counters", 30'000, fuzz_counters, counters_seeds},
          {"control", 100'000, fuzz_control, control_seeds}};
}

}  // namespace uenic::fuzz
