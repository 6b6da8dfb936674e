#include "app/cli/commands/bench_command.hpp"

#include <fmt/format.h>

#include <iostream>

#include "app/cli/hardware_options.hpp"
#include "app/cli/messages.hpp"
#include "app/cli/print_table.hpp"
#include "app/synth/synthesis_output.hpp"
#include "testbench/cosim/summary_file.hpp"
#include "testbench/stress/rtl_benchmark.hpp"

namespace uenic::app {
namespace {

boost::json::object describe_benchmark(const testbench::RtlBenchmark& result,
                                       const config::Settings& settings) {
  boost::json::array loads;
  double least_rate = 1;
  for (const testbench::RtlBenchmark::Load& load : result.loads) {
    loads.push_back({{"name", load.name},
                     {"acks", load.acks},
                     {"beats", load.beats},
                     {"refused_beats", load.refused_beats},
                     {"acks_per_cycle", load.acks_per_cycle()},
                     {"rate_changes", load.rate_changes}});
    if (load.is_plain) least_rate = std::min(least_rate, load.acks_per_cycle());
  }
  boost::json::object blocks;
  for (std::size_t id = 0; id < model::kNumBlocks; ++id) {
    blocks[model::kBlocks[id].name] = {{"min_cycles", result.statistics.blocks[id].min_cycles},
                                       {"max_cycles", result.statistics.blocks[id].max_cycles},
                                       {"model_cycles", model::kBlocks[id].latency_cycles}};
  }
  return {{"format_version", 1},
          {"settings", testbench::describe(hardware_texts(settings))},
          {"acks_per_cycle", least_rate},
          {"latency_cycles", result.statistics.last_beat_to_rate.max_cycles},
          {"latency_gap_cycles", result.latency_gap_cycles},
          {"loads", std::move(loads)},
          {"blocks", std::move(blocks)}};
}

void print_benchmark(const testbench::RtlBenchmark& result) {
  Table loads{.columns = {"load", "ACKs", "beats", "refused", "ACKs a cycle", "rate changes"}};
  for (const testbench::RtlBenchmark::Load& load : result.loads) {
    loads.rows.push_back({load.name, fmt::to_string(load.acks), fmt::to_string(load.beats),
                          fmt::to_string(load.refused_beats),
                          fmt::format("{:.3f}", load.acks_per_cycle()),
                          fmt::to_string(load.rate_changes)});
  }
  Table latencies{.columns = {"latency in cycles", "least", "most", "model"}};
  const auto add = [&](std::string_view name, testbench::RtlStatistics::Latency rtl,
                       std::string model) {
    latencies.rows.push_back({std::string(name), fmt::to_string(rtl.min_cycles),
                              fmt::to_string(rtl.max_cycles), std::move(model)});
  };
  for (std::size_t id = 0; id < model::kNumBlocks; ++id) {
    add(model::kBlocks[id].name, result.statistics.blocks[id],
        fmt::to_string(model::kBlocks[id].latency_cycles));
  }
  add("last beat to new rate", result.statistics.last_beat_to_rate, "-");
  print_table(loads);
  std::cout << '\n';
  print_table(latencies);
}

ExitStatus run_bench(const Arguments& arguments) {
  const bool is_json = arguments.chooses("format", "json", "text");
  testbench::RunOptions options = arguments.engine_options(testbench::Engine::kCosim);
  options.settings = hardware_settings(arguments);
  const testbench::RtlBenchmark result = testbench::benchmark_rtl(options);
  if (result.mismatch) return report_check(result);
  if (is_json) {
    testbench::print_json(std::cout, describe_benchmark(result, options.settings));
  } else {
    print_hardware(options.settings);
    print_benchmark(result);
  }
  return report_failures(result.misses);
}

}  // namespace

Command bench_command() {
  return {{"bench",
           nullptr,
           "Measures the RTL's ACK rate and latency in cycles. See docs/results.md.",
           "uenic bench --format json",
           {{"set", "KEY=VALUE", "change a parameter hw.*; may be repeated"},
            kRtlOption,
            {"out", "DIR", "where a mismatch's waveform goes; default uenic-out"},
            {"format", "text|json", "default text"}}},
          &run_bench};
}

}  // namespace uenic::app
