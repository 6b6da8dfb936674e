#include <catch2/catch.hpp>

#include "testbench/capture/capture_reader.hpp"
#include "tests/support/scenario_run.hpp"
#include "tlm/wire/fields.hpp"

// The timelines and failures of docs/results.md, each from its scenario in vectors/run.
namespace uenic::test {
namespace {

struct Timeline : ScenarioRun {
  explicit Timeline(std::string_view vector, const Words& assignments = {}, const Words& more = {})
      : ScenarioRun(vector_path(vector), set(assignments) + more + Words{"--no-report"}) {}

  void check_order(const Words& events) const {
    for (std::size_t at = 1; at < events.size(); ++at) {
      CAPTURE(events[at]);
      CHECK(number(events[at - 1] + "_us") < number(events[at] + "_us"));
    }
  }
};

/// What a sender's capture holds: its full data frames, and pauses of priority 3.
struct SenderView {
  explicit SenderView(const std::filesystem::path& capture) {
    testbench::CaptureReader reader(capture);
    while (const auto frame = reader.next()) {
      const double time_us = static_cast<double>(frame->time_ns) / 1000;
      if (frame->bytes.size() > 4096) data_us.push_back(time_us);
      if (wire::load16(frame->bytes, 12) != 0x8808) continue;
      REQUIRE(wire::load16(frame->bytes, 16) == 1 << 3);
      (wire::load16(frame->bytes, 24) != 0 ? pauses_us : resumes_us).push_back(time_us);
    }
  }

  [[nodiscard]] double gbps_between(double from_us, double to_us) const {
    const auto frames =
        std::ranges::count_if(data_us, [&](double at) { return at > from_us && at < to_us; });
    return static_cast<double>(frames) * 4178 * 8 / 1000 / (to_us - from_us);
  }

  std::vector<double> data_us, pauses_us, resumes_us;
};

TEST_CASE("420 Gb/s into 400 Gb/s is resolved by ECN alone", "[timeline]") {
  const Timeline run("ecn_alone");
  REQUIRE(run.status == 0);
  // The excess is 2.5 KB a microsecond on the line, less the gaps between frames in the queue.
  CHECK(run.number("threshold_crossed_us") == Approx(61).margin(1));
  run.check_order({"threshold_crossed", "first_mark", "first_cnp", "first_cut", "first_increase",
                   "drained", "end"});
  CHECK(run.number("end_us") < 2000);
  CHECK(run.number("pause_frames") == 0);
  CHECK(run.number("drops") == 0);
  CHECK(run.verdict() == "healthy");
}

TEST_CASE("A larger burst is marked, then paused, and resumes more slowly", "[timeline]") {
  const Timeline run("ecn_then_pause", {}, {"--capture", "2"});
  REQUIRE(run.status == 0);
  run.check_order({"first_mark", "first_pause", "first_resume", "drained"});
  CHECK(run.number("first_pause_us") == Approx(300).margin(30));
  CHECK(run.number("end_us") == Approx(3000).margin(500));
  CHECK(run.number("drops") == 0);
  CHECK(run.verdict() == "healthy");

  const SenderView sender(run.folder() / "2.pcapng");
  REQUIRE(!sender.resumes_us.empty());
  const double last_us = sender.resumes_us.back();
  CHECK(sender.gbps_between(280, 290) == Approx(210).margin(5));
  CHECK(sender.gbps_between(sender.pauses_us[0], sender.resumes_us[0] - 0.001) == 0);
  CHECK(sender.gbps_between(last_us, last_us + 20) == Approx(60).margin(50));

  CHECK(Timeline("ecn_then_pause", {"fabric.headroom=0", "until=400us"}).number("drops") > 0);
}

TEST_CASE("A stalled receiver causes one pause of 800 us, held by renewals", "[timeline]") {
  const Timeline run("stalled_receiver", {}, {"--capture", "1"});
  REQUIRE(run.status == 0);
  CHECK(run.number("pauses") == 1);
  CHECK(run.number("drops") == 0);

  const SenderView sender(run.folder() / "1.pcapng");
  REQUIRE(sender.resumes_us.size() == 1);
  CHECK(sender.pauses_us.size() == 20);  // one each 41.9 us
  CHECK(sender.resumes_us[0] - sender.pauses_us.at(0) == Approx(800).margin(10));
  CHECK(sender.gbps_between(sender.pauses_us[0], sender.resumes_us[0] - 0.001) == 0);
}

TEST_CASE("The formula's headroom never drops, and half of it does", "[timeline]") {
  const Words link = GENERATE(
      Words{"topology.link_latency=200ns"}, Words{"topology.link_latency=3us", "nic.mtu=1024"},
      Words{"topology.link_latency=333ns", "nic.line_rate=100Gbps", "fabric.pause_reaction=1us"},
      Words{"topology.kind=leaf_spine", "topology.switch_latency=700ns"});
  CAPTURE(link);
  // Data flows both ways, so a pause has to wait for a frame.
  const ScenarioFile file(R"(format_version = 1
transport = "roce"
topology.hosts = 2
fabric = { pfc = true, ecn = false, xoff = "50KB" }
roce = { ack_timeout = "500us", receive_buffer = "400KB" }
flow = [{ src = 1, dst = 0, size = "3MB" }, { src = 0, dst = 1, size = "3MB" }]
stall = [{ host = 0, duration = "60us" }, { host = 0, start = "90us", duration = "60us" }]
)");
  const ScenarioRun run(file.path, set(link));
  REQUIRE(run.status == 0);
  CHECK(run.number("pauses") > 0);
  CHECK(run.number("drops") == 0);

  const std::string bytes = summary_value(run.folder(), "derived/fabric.headroom").substr(1);
  const std::string half = "fabric.headroom=" + std::to_string(std::stoul(bytes) / 2);
  const ScenarioRun starved(file.path, set(link + Words{half}));
  CHECK(starved.number("drops") > 0);
  CHECK_THAT(starved.err, Catch::Contains("PFC can drop"));
}

TEST_CASE("Sustained overload is undersized, with drops or with pauses alone", "[timeline]") {
  const bool is_overbooked = GENERATE(false, true);
  const Timeline run("overload", is_overbooked ? Words{"fabric.shared_headroom=150KB"} : Words{});
  REQUIRE(run.status == 0);
  CHECK(run.number("ecn_marks") > 0);
  CHECK(run.number("pauses") > 0);
  CHECK((run.number("drops") > 0) == is_overbooked);
  CHECK(run.verdict() == "undersized");
}

TEST_CASE("Each misconfiguration has its verdict, and its remedy works", "[timeline]") {
  const auto [vector, verdict, remedy] = GENERATE(table<std::string, std::string, std::string>({
      {"ecn_off", "ecn_not_configured", "fabric.ecn=true"},
      {"priority_mismatch", "pause_storm", "fabric.ecn_priorities=3"},
      {"ecmp_collision", "load_imbalance", "fabric.load_balancing=spray"},
  }));
  CAPTURE(vector);
  CHECK(Timeline(vector).verdict() == verdict);
  const Timeline cured(vector, {remedy});
  CHECK(cured.status == 0);
  CHECK(cured.verdict() == "healthy");
}

TEST_CASE("Priority maps that differ make a lossless fabric drop", "[timeline]") {
  const std::string mismatch = GENERATE("roce.priority=4", "fabric.pfc_priorities=4");
  const Timeline run("priority_mismatch", {mismatch, "until=100us"});
  CHECK(run.number("drops") > 0);
  CHECK((run.number("pauses") > 0) == (mismatch == "roce.priority=4"));
  CHECK_THAT(run.err, Catch::Contains("warning") && Catch::Contains("pause"));
}

TEST_CASE("A paused port slows an innocent flow", "[timeline]") {
  const Timeline paused("innocent_flow");
  const Timeline unpaused("innocent_flow", {"fabric.xoff=100MB"});
  REQUIRE(unpaused.number("pauses") == 0);
  const double alone_us = 977 * 4178 * 8 / 400e3 + 8;
  CHECK(unpaused.flows().number(0, "fct_us") == Approx(alone_us).margin(2));
  CHECK(paused.flows().number(0, "fct_us") > 2 * alone_us);
}

TEST_CASE("A deadlock ends the run, and pauses that can end are none", "[timeline]") {
  const Timeline run("deadlock");
  CHECK(run.status == 1);
  CHECK(summary_value(run.folder(), "end") == R"("deadlock")");
  CHECK_THAT(run.err, Catch::Contains("5 ports are paused for good") &&
                          Catch::Contains("switch4 to switch0"));
  CHECK(run.verdict() == "pause_storm");

  const Timeline marked("deadlock", {"fabric.ecn=true"});
  CHECK(marked.status == 0);
  CHECK(marked.number("pauses") > 0);
  const Timeline stalled("stalled_receiver", {"topology.kind=leaf_spine"});
  CHECK(stalled.status == 0);
  CHECK(summary_value(stalled.folder(), "deadlock_us") == "null");
}

}  // namespace
}  // namespace uenic::test
