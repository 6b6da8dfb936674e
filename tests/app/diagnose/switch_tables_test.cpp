// diagnose on what switches print, and on counters that are missing.
#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "tests/support/scenario_run.hpp"

namespace uenic::test {
namespace {

using Catch::Contains;
using Catch::StartsWith;

std::string port_table(const std::string& packets, const std::string& drops) {
  return fmt::format(R"(admin@leaf1:~$ show interfaces counters
Last cached time was 2026-01-01 00:00:00
      IFACE    STATE    RX_OK       RX_BPS    RX_DRP       TX_OK    TX_UTIL    TX_DRP
-----------  -------  -------  -----------  --------  ----------  ---------  --------
  Ethernet0        U       10  280.00 KB/s         0  {}     97.00%  {}
  Ethernet4        D      N/A          N/A       N/A         N/A        N/A       N/A
)",
                     packets, drops);
}

std::string marks_table(const std::string& marks) {
  return fmt::format(R"(admin@leaf1:~$ show queue wredcounters
     Port    TxQ    WredDrp/pkts    EcnMarked/pkts
---------  -----  --------------  ----------------
Ethernet0    UC0               0               0
Ethernet0    UC3               0  {}
Ethernet0    MC8             N/A               N/A
)",
                     marks);
}

std::string pause_tables(const std::string& received) {
  return fmt::format(R"(admin@leaf1:~$ show pfc counters
  Port Rx    PFC0    PFC3
---------  ------  ------
Ethernet0       0  {}

  Port Tx    PFC0    PFC3
---------  ------  ------
Ethernet0       0       0
)",
                     received);
}

Outcome diagnose_texts(const Words& texts, const Words& earlier = {}) {
  const TempDir work;
  Words words = {"diagnose"};
  for (const std::string& text : texts + earlier) {
    if (words.size() > texts.size()) words.emplace_back("--since");
    words.push_back(work / fmt::format("{}.txt", words.size()));
    write_file(words.back(), text);
  }
  return run_uenic(words);
}

TEST_CASE("Drops with no word of marks are inconclusive, until the marks are given", "[diagnose]") {
  const std::string ports = port_table("50,000,000", "9,000,000");
  CHECK_THAT(diagnose_texts({ports}).out,
             StartsWith("verdict: inconclusive") &&
                 Contains("1 of 1 ports lack ecn_marks, which could") &&
                 Contains("leaf1 port Ethernet0: 97% busy, 50000000 packets, 9000000 drops"));
  CHECK_THAT(diagnose_texts({ports, marks_table("0")}).out,
             StartsWith("verdict: ecn_not_configured"));
  CHECK_THAT(diagnose_texts({ports + marks_table("8,000,000"), pause_tables("0")}).out,
             StartsWith("verdict: undersized"));
}

TEST_CASE("Two snapshots give a period, in which old drops do not count", "[diagnose]") {
  const std::string peers =
      "switch,port,peer,trims,max_queue_bytes\nleaf1,Ethernet0,host1,0,9000\n";
  const Words before = {port_table("1,000", "500") + marks_table("0") + pause_tables("0"), peers};
  const Words after = {port_table("9,000", "500") + marks_table("0") + pause_tables("0"), peers};
  CHECK_THAT(diagnose_texts(after).out, StartsWith("verdict: ecn_not_configured"));
  CHECK_THAT(diagnose_texts(after, before).out,
             StartsWith("verdict: healthy") && Contains("8000 packets"));
  CHECK_THAT(diagnose_texts(before, after).err,
             Contains("tx_packets of port 'Ethernet0'") && Contains("has fallen"));
  CHECK_THAT(diagnose_texts(after, after).err, Contains("nothing was counted"));
  CHECK_THAT(diagnose_texts(before + after).err, Contains("--since"));
}

TEST_CASE("A terminal's session is read as it was copied", "[diagnose]") {
  const std::string prompt = GENERATE("leaf7# show", "\x1B[01;32madmin@leaf7\x1B[00m:~$ show");
  const std::string session = prompt + R"(
    IFACE    STATE    RX_DRP    TX_OK    TX_DRP
---------  -------  --------  -------  --------
Ethernet0      N/A       500    9,000        70
Tue Jan  2 10:00:00 UTC 2024
  Port Tx    PFC3
---------  ------
Ethernet0  )";
  // What a port drops as it comes in is congestion only if it has paused.
  CHECK_THAT(diagnose_texts({session + "0"}).out,
             Contains("leaf7 port Ethernet0: 9000 packets, 70 drops"));
  CHECK_THAT(diagnose_texts({session + "3"}).out, Contains("570 drops"));
}

TEST_CASE("Pause frames stand in for paused time, and drops are weighed against traffic",
          "[diagnose]") {
  const auto [row, verdict] = GENERATE(table<std::string, std::string>({
      {"0,0,2000,0,0,0,0,7000000", "pause_storm"},
      {"0,,2000,0,0,0,0,7000000", "pause_storm"},
      {"0,0,900000000000,0,0,0,0,7000000", "inconclusive"},  // the packets may be old
      {"0,0,5000,1,0,0,0,0\ns,2,host2,100,9000,0.02,0,90000000000,0,0,0,0,0", "healthy"},
      {",,,,,,0,0", "inconclusive"},
      {"0.03,0,80000000000,2000,0,0,0,0", "healthy"},
      {"0.03,0,80000,2000,0,0,0,0", "ecn_not_configured"},
      {"0.03,0,80000,2000,0,N/A,0,0", "inconclusive"},
  }));
  CAPTURE(row);
  CHECK_THAT(diagnose_texts(
                 {"switch,port,peer,speed_gbps,max_queue_bytes,utilization,paused_fraction,tx_"
                  "packets,drops,trims,ecn_marks,pause_sent,pause_received\ns,1,host1,100,9000," +
                  row})
                 .out,
             StartsWith("verdict: " + verdict));
}

}  // namespace
}  // namespace uenic::test
