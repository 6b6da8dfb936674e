#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "app/diagnose/counter_files.hpp"
#include "app/diagnose/diagnosis_text.hpp"
#include "tests/support/files.hpp"

namespace uenic::app {
namespace {

const std::string kCounterHeader =
    "switch,port,peer,speed_gbps,utilization,tx_packets,drops,trims,ecn_marks,pause_sent,"
    "pause_received,paused_fraction,max_queue_bytes\n";

CounterSheet sheet_of(const std::string& text) {
  const test::TempDir folder;
  test::write_file(folder / "c.csv", text);
  return read_counters(std::vector<std::string>{folder / "c.csv"});
}

/// A 400 Gb/s port that sent a million packets.
struct Link {
  std::string from;
  std::string to;
  double busy = 0;
  double drops = 0;
  double trims = 0;
  double marks = 0;
  double sent = 0;
  double received = 0;
  double paused = 0;
  double queue_kb = 10;
  double gbps = 400;
};

Diagnosis diagnosis_of(const std::vector<Link>& links) {
  std::vector<PortSample> ports;
  ports.reserve(links.size());
  for (const Link& link : links) {
    ports.push_back({link.from, std::to_string(ports.size()), link.to, link.gbps, link.busy, 1e6,
                     link.drops, link.trims, link.marks, link.sent, link.received, link.paused,
                     link.queue_kb * 1000});
  }
  return diagnose(ports);
}

std::string verdict_of(const std::vector<Link>& links) {
  return std::string(name_of(diagnosis_of(links).verdict));
}

Link full_link(std::string from, std::string to, double drops = 0) {
  return {std::move(from), std::move(to), 0.98, drops, 0, 2e5, 0, 0, 0, 1000};
}

Link paused_link(std::string from, std::string to, double paused, double marks) {
  return {std::move(from), std::move(to), 0.95 - paused, 0, 0, marks, 0, 4e4, paused, 900};
}

TEST_CASE("Congestion control at work is healthy", "[diagnose]") {
  const Link idle_uplink{"leaf0", "spine1"};
  CHECK(verdict_of({idle_uplink, {"leaf0", "spine0"}}) == "healthy");
  // Marks alone, also on every uplink; stray drops; a few short pauses.
  CHECK(verdict_of({full_link("leaf0", "spine0"), full_link("leaf0", "spine1", 4)}) == "healthy");
  CHECK(verdict_of({full_link("s", "host0"), {"s", "host1", 0.1, 0, 0, 0, 12, 3, 0.004}}) ==
        "healthy");
  // One pause of 800 us in 3 ms, held by renewals.
  CHECK(verdict_of({{"s", "host0", 0.7, 0, 0, 9e4, 0, 20, 0.27, 900}}) == "healthy");
  // An incast's trims, whether or not the last hop marks.
  CHECK(verdict_of({{"leaf0", "host0", 0.99, 0, 3e5, GENERATE(0.0, 2e5)}, idle_uplink}) ==
        "healthy");
  // Uneven, but hardly congested.
  CHECK(verdict_of({{"leaf0", "spine0", 0.75, 0, 0, 4000}, {"leaf0", "spine1", 0.3}}) == "healthy");
  // One flow at line rate on one of two uplinks.
  CHECK(verdict_of({{"leaf0", "spine0", 0.99}, idle_uplink}) == "healthy");
}

TEST_CASE("Drops without marks mean that ECN is not configured", "[diagnose]") {
  const Link unmarked{"leaf0", "host0", 0.99, 5000, 0, 0, 0, 0, 0, 1000};
  CHECK(verdict_of({{"s", "host0", 0.4, 3}}) == "ecn_not_configured");
  CHECK(verdict_of({unmarked, full_link("leaf1", "host4")}) == "ecn_not_configured");
  // Headroom overflowed at an ingress, whose own queue had nothing to mark.
  CHECK(verdict_of({{"s", "host1", 0.02, 5000}, full_link("s", "host0")}) == "undersized");
}

TEST_CASE("Pauses are an overload only if they lead to a full port that marks", "[diagnose]") {
  const Link pausing_host{"leaf0", "host1", 0.02, 0, 0, 0, 3e4};
  const std::vector<Link> spreading = {paused_link("leaf1", "spine0", 0.6, 3e5),
                                       paused_link("spine0", "leaf0", 0.6, 3e5)};
  const auto ending_in = [&](const Link& last) {
    std::vector<Link> links = spreading;
    links.push_back(last);
    return verdict_of(links);
  };
  CHECK(ending_in(full_link("leaf0", "host0")) == "undersized");
  CHECK(ending_in(full_link("leaf0", "host0", 8000)) == "undersized");
  CHECK(ending_in(paused_link("leaf0", "host0", 0.9, 3e5)) == "pause_storm");
  CHECK(ending_in({"leaf0", "host0", 0.99, 0, 0, 0, 0, 0, 0, 900}) == "pause_storm");
  CHECK(ending_in(full_link("leaf7", "host9")) == "pause_storm");

  CHECK(verdict_of({pausing_host, full_link("leaf0", "host0")}) == "undersized");
  CHECK(verdict_of({pausing_host, {"leaf0", "host0", 0.99, 0, 0, 7, 0, 0, 0, 900}}) ==
        "pause_storm");
  // The class that waits is not the one that is marked.
  CHECK(verdict_of({paused_link("spine0", "leaf0", 0.8, 0), full_link("leaf0", "host0")}) ==
        "pause_storm");
}

TEST_CASE("Imbalance needs an idle port that could take the traffic", "[diagnose]") {
  const Link hot = full_link("leaf0", "spine0", 900);
  CHECK(verdict_of({hot, {"leaf0", "spine1", 0.2}}) == "load_imbalance");
  CHECK(verdict_of({hot, {"leaf0", "spine1", 0.8}}) == "undersized");
  CHECK(verdict_of({hot, {"leaf0", "Host3"}, {"leaf0", ""}, {"leaf1", "spine1"}}) == "undersized");
  CHECK(verdict_of({hot, {.from = "leaf0", .to = "management", .gbps = 1}}) == "undersized");
  CHECK(verdict_of({full_link("leaf0", "host0", 900), {"leaf0", "spine1"}}) == "undersized");

  // A spine's idle port to another leaf is no way to leaf0; another spine's port is.
  const auto beside = [](const Link& other_spine) {
    return verdict_of({{"leaf0", "host0"},
                       {"leaf1", "host1"},
                       full_link("spine0", "leaf0", 900),
                       {"spine0", "leaf1"},
                       other_spine});
  };
  CHECK(beside(full_link("spine1", "leaf0", 900)) == "undersized");
  CHECK(beside({"spine1", "leaf0", 0.1}) == "load_imbalance");
}

TEST_CASE("The first fault that fits is the verdict, and the evidence names the rest",
          "[diagnose]") {
  std::vector<Link> links = {full_link("leaf0", "spine0", 900)};
  std::vector<std::string> named;
  for (const auto& [verdict, link] : std::vector<std::pair<std::string, Link>>{
           {"undersized", {"leaf0", "host0"}},
           {"load_imbalance", {"leaf0", "spine1", 0.1}},
           {"pause_storm", paused_link("leaf1", "host5", 0.9, 0)},
           {"ecn_not_configured", {"leaf2", "host8", 0.99, 5000, 0, 0, 0, 0, 0, 1000}}}) {
    links.push_back(link);
    named.push_back(verdict);
    CHECK(verdict_of(links) == verdict);
    for (const std::string& name : named) {
      CHECK_THAT(diagnosis_as_json(diagnosis_of(links)), Catch::Contains('"' + name + ": leaf"));
    }
  }
  CHECK_THAT(diagnosis_as_text(diagnosis_of(links)),
             Catch::Contains("also fits: load_imbalance\n  leaf0 port 0 to spine0: 98% busy, "
                             "1000000 packets, 200000 marks, 900 drops, peak queue 1000 KB; leaf0 "
                             "port 2 to spine1 is 10% busy\n"));
}

TEST_CASE("A port's name cannot steer a terminal or break the JSON", "[diagnose]") {
  const Diagnosis diagnosis = diagnosis_of({{"a\x1B[2J\"\xFF", "host0"}});
  CHECK_THAT(diagnosis_as_text(diagnosis), Catch::Contains("a\\x1b[2J"));
  CHECK_THAT(diagnosis_as_json(diagnosis), Catch::Contains("a\\u005cx1b[2J\\u0022\\ufffd port"));
}

TEST_CASE("Counters are read as operators export them", "[diagnose][csv]") {
  const std::string plain = kCounterHeader + "s,1,host0,400,0.955,1234567,12000,0,1,2,3,0.25,4\n";
  std::string utf16 = "\xFF\xFE";
  for (const char c : plain) utf16 += {c, '\0'};
  const std::string text = GENERATE_COPY(
      as<std::string>(), plain, utf16,
      kCounterHeader +
          "s,1,host0,400G,95.5%,\"1,234,567\",\"12,000\",0,1,2,3,25 %,4.0\nTotal,,,9\n",
      kCounterHeader + "s,1,host0,400,.955,1.234567E+06,12 000,0,1,2,3,0.250,4\n" + kCounterHeader,
      std::string(
          "\xEF\xBB\xBFPort drops, switch room 2\r\n\r\n"
          "Drops;Site;SWITCH;Port;Peer;Speed (Gbps);Utilisation [%];TX packets;Trims;"
          "ECN Marks;Pause sent;Pause received;Paused fraction;Max queue (bytes);Drops %\r\n"
          "12.000;x;s;1;host0;400;95,5;1.234.567;0;1;2;3;0,25;4;0,97\r\n"));
  CAPTURE(text);
  const CounterSheet sheet = sheet_of(text);
  REQUIRE(sheet.ports.size() == 1);
  const PortSample& p = sheet.ports[0];
  CHECK(fmt::format("{} {} {} {} {:.4f} {} {} {} {} {} {} {} {}", p.switch_name, p.port, p.peer,
                    p.speed_gbps, p.utilization, p.tx_packets, p.drops, p.trims, p.ecn_marks,
                    p.pause_sent, p.pause_received, p.paused_fraction,
                    p.max_queue_bytes) == "s 1 host0 400 0.9550 1234567 12000 0 1 2 3 0.25 4");
}

TEST_CASE("Counters that cannot be read are refused by line and cause", "[diagnose][csv]") {
  const auto with = [](const char* utilization, const char* drops) {
    return fmt::format("{}s,1,host0,400,{},9,{},0,0,0,0,0,0\n", kCounterHeader, utilization, drops);
  };
  const auto [text, message] = GENERATE_COPY(table<std::string, std::string>({
      {"Title\nswitch;interface;peer;speed_gbps;utilization;tx_packets;trims;pause_sent;"
       "pause_received;paused_fraction;max_queue_bytes\n",
       "c.csv:2: the header has no column port;"},
      {"a,b\n1,2\n", "c.csv: there is no header"},
      {kCounterHeader, "c.csv:1: no port follows"},
      {"drops," + kCounterHeader, "drops is there twice"},
      {with("1", "12.000"), "c.csv:2: drops: '12.000' is ambiguous"},
      {with("0.5", "1.5"), "drops: '1.5' is not whole"},
      {with("0.5", "-3"), "is negative"},
      {with("0.5", "nan"), "is no number"},
      {with("0.5", "1.2.3"), "is no number"},
      {with("0.5", "1e30"), "beyond 64 bits"},
      {with("95", "0"), "utilization: '95' is out of range"},
      {with("0,5", "0"), "has 14 cells and the header 13"},
      {with("0", "0") + "S,1,x,400,0,0,0,0,0,0,0,0,0\n", "c.csv:3: port '1' of 'S' is on line 2"},
  }));
  CHECK_THROWS_WITH(sheet_of(text), Catch::Contains(message));
}

}  // namespace
}  // namespace uenic::app
