// The duties beyond packet delivery: each exchange as it should be, and with one fault planted.
#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <catch2/catch.hpp>

#include "testbench/check/check_capture.hpp"
#include "testbench/trace_text/compile_trace.hpp"
#include "tests/support/files.hpp"
#include "tests/testbench/check/findings.hpp"

namespace uenic::test {
namespace {

enum class Tap : std::uint8_t { kInitiator, kInitiatorWithGaps, kTarget };

/// Statements of a text trace between semicolons, 5 us apart unless they have a time. Connection
/// `a` wraps its PSNs at packet 2, and `back` is its return direction. A case about resends opens
/// with two packets back to back, from which the checker learns that the line is idle afterwards.
struct Exchange {
  std::string lines;
  std::string options = "responses";

  /// "FRAME RULE" between commas.
  std::string findings(Tap tap, testbench::RuleCounts* judged = nullptr) const {
    std::string text = boost::replace_all_copy(";" + lines, ";", "\n+5us ");
    boost::replace_all(text, "+5us  +", "+");
    boost::replace_all(text, "+5us  connection", "connection");
    const TempDir folder;
    write_file(folder / "a.trace",
               fmt::format("uenic-trace 1\nconnection a id=5 peer_id=7 start=0xFFFFFFFE standard "
                           "crc {}\nconnection back returns=a{}",
                           options, text));
    testbench::compile_trace(folder / "a.trace", folder / "a.pcap");
    const testbench::CheckerOptions checker{
        *wire::IpAddress::parse(tap == Tap::kTarget ? "10.0.0.2" : "10.0.0.1"),
        tap != Tap::kInitiatorWithGaps};
    std::string found;
    const testbench::CaptureVerdict verdict = testbench::check_capture(
        {folder / "a.pcap", {.crc = true}, checker, false}, [&](const testbench::Finding& finding) {
          found += fmt::format("{}{} {}", found.empty() ? "" : ", ", finding.frame, finding.rule);
        });
    if (judged != nullptr) *judged = verdict.counts.judged;
    return found;
  }
};

/// Each case is what follows `opening`, and the findings that it must draw.
void check_cases(Tap tap, const Exchange& opening,
                 const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [more, expected] : cases) {
    CAPTURE(opening.lines, more);
    CHECK(Exchange{opening.lines + "; " + more, opening.options}.findings(tap) == expected);
  }
}

}  // namespace

TEST_CASE("A right exchange passes at both ends, and each rule judges some of it", "[check]") {
  const Exchange exchange{
      "send a 1 job=3; ack a 0 cack=-1 code=bad_key req=clear; control a ack_request 0; "
      "ack a 0 cack=-1 code=bad_key req=clear; control a clear; "
      "send a 2 op=read; nack a 2 code=0x0d expected=1; ack a 1..2; send back 2 message=2; "
      "ack back 0..1; control a no_op; ack a 3; control back close_request; ack back 2; "
      "close a; ack a 4 cack=3; +500ns resend a 4; nack a 4 code=0x0e spdcid=0 retx",
      "responses ordered"};
  testbench::RuleCounts sent;
  testbench::RuleCounts received;
  CHECK(exchange.findings(Tap::kInitiator, &sent).empty());
  CHECK(exchange.findings(Tap::kTarget, &received).empty());
  using namespace testbench::rule;
  CHECK(sent[kControlFormat] == 5);
  CHECK(sent[kEarlyClear] == 3);
  CHECK(sent[kMissingClear] == 1);
  CHECK(sent[kWrongId] == 10);
  CHECK(sent[kUseAfterClose] == 1);
  CHECK(received[kWrongResponse] == 4);
  CHECK(received[kResponseChanged] == 1);
  CHECK(received[kResponseToControl] == 2);
  CHECK(received[kReturnDirection] == 3);
  CHECK(received[kWrongNackPayload] == 1);
  CHECK(received[kCloseUnanswered] == 1);
  CHECK(received[kUseAfterClose] == 1);
}

TEST_CASE("An initiator keeps to its peer's id and address, and ignores strangers", "[check]") {
  check_cases(
      Tap::kInitiatorWithGaps, {"send a 2; ack a 0"},
      {{"send a 1; control a clear", ""},
       {"send a 1 dpdcid=8", "4 wrong_id"},
       {"control a credit_request dpdcid=0; send a 1", ""},
       {"send a 1; send a 1 dpdcid=8", "5 wrong_id"},
       {"connection b id=5 peer_id=7 start=0 peer=10.0.0.3 midstream crc; send b 1", "4 wrong_id"},
       {"close a; connection b id=5 peer_id=8 start=9 crc; send b 1; ack b 0; send b 1", ""},
       {"ack a 1; resend a 1", "5 resend_of_acked"},
       {"ack a 1 spdcid=8; resend a 1", ""},
       {"ack a 1 source=10.0.0.3; resend a 1", ""},
       {"ack a 1 damage=crc; resend a 1", "4 bad_checksum"}});
}

TEST_CASE("A target keeps its id, and gives a stranger no ACK", "[check]") {
  const std::string stranger = "connection b peer_id=7 start=0xFFFFFFFF crc ";
  check_cases(Tap::kTarget, {"send a 1; ack a 0"},
              {{"send a 1; ack a 1", ""},
               {"control back credit; control back credit spdcid=0", ""},
               {"control back credit spdcid=8", "3 wrong_id"},
               {"send a 1; ack a 1 spdcid=8", "4 wrong_id"},
               {"send a 1; ack a 1 dpdcid=6", "4 wrong_id"},
               {stranger + "id=6 midstream; send b 1; ack b 0", "4 wrong_id"},
               {stranger + "id=5 nic=10.0.0.3 midstream; send b 1; ack b 0", "4 wrong_id"},
               {stranger + "id=6 midstream; send b 1; nack b 0 code=0x0f", ""},
               {stranger + "id=6; send b 1; ack b 0", ""}});
}

TEST_CASE("A response echoes the message id and the job", "[check]") {
  check_cases(
      Tap::kTarget, {"send a 1 op=read size=4 job=3 message=9"},
      {{"ack a 0", ""},
       {"ack a 0 response=none", ""},
       {"ack a 0 message=8", "2 wrong_response"},
       {"ack a 0 job=0", "2 wrong_response"},
       {"ack a 0 code=null job=0", ""},
       {"ack a 0 code=null job=4", "2 wrong_response"},
       {"ack a 0 code=null message=8", "2 wrong_response"},
       {"ack a 0; control a ack_request 0 payload=8; ack a 0 code=null message=8", ""},
       {"ack a 0 data=01020304", ""},
       {"ack a 0 data=01020304 message=8", "2 wrong_response"},
       // The target's own message id, beside the READ's.
       {"reply a 3a800000 fffffffe 00070005 02010008 00000003 00090000 00000004 00000000", ""}});
}

TEST_CASE("The ACK of a control packet has no response", "[check]") {
  check_cases(Tap::kTarget, {"send a 1; ack a 0"},
              {{"control a no_op; ack a 1; control a negotiation; ack a 2; send a 1; ack a 3", ""},
               {"control a no_op; ack a 1 response=default", "4 response_to_control"},
               {"close a; ack a 1 cack=0 response=default", "4 response_to_control"},
               {"probe a; ack a 0 probe", ""},
               {"probe a; ack a 0 probe response=default", "4 response_to_control"}});
}

TEST_CASE("A guaranteed response is repeated until it is cleared", "[check]") {
  const std::string query = "control a ack_request 0; ack a 0 ";
  check_cases(Tap::kTarget, {"send a 1; ack a 0 cack=-1 code=bad_key req=clear"},
              {{query + "cack=-1 code=bad_key req=clear", ""},
               {query + "code=bad_key req=clear", ""},
               {query + "cack=-1 code=bad_job req=clear", "4 response_changed"},
               {query + "code=null", "4 response_changed"},
               {"resend a 0; ack a 0 response=none retx", "4 response_changed"},
               {"control a clear; " + query + "code=null", ""},
               {"control a clear clear=-1; " + query + "code=null", "5 response_changed"},
               {"send a 1; " + query + "code=null", ""}});
  check_cases(Tap::kTarget, {"send a 1 op=read size=1; ack a 0 cack=-1 data=01 req=clear"},
              {{query + "cack=-1 data=02 req=clear", ""},
               {query + "cack=-1 code=bad_key req=clear", ""},
               {query + "code=null", "4 response_changed"}});
  check_cases(Tap::kTarget, {"send a 1; ack a 0 response=none_yet req=clear"},
              {{"ack a 0 list=1 req=clear", ""}});
}

TEST_CASE("clear_psn stays behind a packet whose response has not come", "[check]") {
  const Exchange sacked{"send a 3; ack a 0; ack a 2 cack=0 sack=1,2"};
  check_cases(Tap::kInitiator, sacked,
              {{"send a 1 clear=0", ""},
               {"send a 1 clear=1", "6 early_clear"},
               {"control a clear clear=2", "6 early_clear"},
               {"ack a 1 cack=0; send a 1 clear=2", ""},
               {"ack a 1 cack=0 spdcid=8; send a 1 clear=2", "7 early_clear"},
               {"control a ack_request 1", ""},
               {"resend a 1", ""},
               {"resend a 2", "6 resend_of_acked"}});
  check_cases(Tap::kInitiatorWithGaps, sacked,
              {{"send a 1 clear=2", ""},
               {"send a 1 clear=2; control a ack_request 1", "6 early_clear"},
               {"send a 1 clear=2; ack a 1 cack=0 code=bad_key req=clear", "6 early_clear"}});
}

TEST_CASE("A packet may be sent again while its result is still to come", "[check]") {
  check_cases(Tap::kInitiator, {"send a 2 op=read size=1"},
              {{"ack a 0 response=none_yet; resend a 0", ""},
               {"ack a 0 response=none_yet; ack a 0; resend a 0", "5 resend_of_acked"},
               {"ack a 0; nack a 0 code=0x14; resend a 0", ""},
               {"ack a 0; nack a 0 code=0x03; resend a 0", ""},
               {"ack a 0; nack a 0 code=0x01; resend a 0", "5 resend_of_acked"}});
}

TEST_CASE("A clear that was asked for comes", "[check]") {
  const Exchange asked{"send a 2; ack a 0 cack=-1 code=bad_key req=clear"};
  check_cases(Tap::kInitiator, asked,
              {{"send a 1; +11ms probe a", ""},
               {"control a clear; +11ms probe a", ""},
               {"close a; +11ms probe a", ""},
               {"nack a 0 code=0x0e; +11ms probe a", ""},
               {"+1us send a 3 clear=-1 gap=5us", ""},
               {"+1001ns send a 3 clear=-1 gap=5us", "6 missing_clear"},
               {"+10001us probe a", ""},
               {"+10002us probe a", "3 missing_clear"}});
  check_cases(Tap::kInitiatorWithGaps, asked, {{"+11ms probe a", ""}});
  check_cases(Tap::kInitiator, {"send a 2; ack a 1 cack=-1 code=bad_key req=clear"},
              {{"send a 1; +11ms probe a", ""},  // it cannot pass packet 0
               {"ack a 0; send a 3 clear=0 gap=5us", "7 missing_clear"}});
  check_cases(Tap::kInitiator, {"send a 1; ack a 0; control back clear_request"},
              {{"control a clear; +11ms probe a", ""}, {"+11ms probe a", "3 missing_clear"}});
}

TEST_CASE("Each control packet has its PSN, AR and SYN", "[check]") {
  const Exchange open{"send a 1; ack a 0"};
  for (const char* right :
       {"no_op syn", "negotiation syn", "ack_request 0", "clear", "clear_request", "close",
        "close ar=false", "probe", "probe syn", "credit", "credit_request"}) {
    check_cases(Tap::kInitiatorWithGaps, open, {{std::string("control a ") + right, ""}});
  }
  for (const char* wrong :
       {"no_op ar=false", "negotiation ar=false", "close_request ar=false", "close syn",
        "ack_request 0 syn", "clear psn=1", "clear ar", "clear_request psn=1", "probe psn=1",
        "credit psn=1", "credit ar", "credit_request ar", "10"}) {
    check_cases(Tap::kInitiatorWithGaps, open,
                {{std::string("control a ") + wrong, "3 control_format"}});
  }
}

TEST_CASE("READ data returns on the same connection, from its start PSN", "[check]") {
  const std::string other = "connection b id=7 peer_id=5 nic=10.0.0.2 peer=10.0.0.1 crc ";
  check_cases(
      Tap::kTarget, {"send a 2 op=read"},
      {{"send back 2; ack a 0..1; ack back 0..1", ""},
       {"ack a 0; control back close_request; ack back 0", ""},
       {"ack a 0; send back 1 op=write", "4 return_direction"},
       {"ack a 0; " + other + "midstream start=0; send b 1 op=data", "4 return_direction"},
       {"ack a 0; " + other + "midstream start=0xFFFFFFFD; send b 1 op=data", "4 return_direction"},
       {"connection b nic=10.0.0.2 peer=10.0.0.1 crc; send b 1 op=data", "3 return_direction"}});
  check_cases(
      Tap::kInitiator, {"send a 1 op=read; send back 1"},
      {{"ack back 0; ack a 0", ""}, {"ack back 1 cack=0 response=none", "3 ack_not_received"}});
}

TEST_CASE("A target's id can return data on one connection after another", "[check]") {
  const Exchange twice{
      "send a 2 op=read; ack a 0..1; send back 2; ack back 0..1; close a; ack a 2 cack=1; "
      "connection b id=5 peer_id=7 start=0xFFFFFFFF responses standard crc; connection again "
      "returns=b; "
      "send b 1 op=read; ack b 0; send again 1 clear=-1; ack again 0"};
  CHECK(twice.findings(Tap::kInitiator).empty());
  CHECK(twice.findings(Tap::kTarget).empty());
}

TEST_CASE("A late SYN does not make a return direction start again", "[check]") {
  const Exchange late{
      "send a 1 op=read; ack a 0; send back 2; "
      "connection b id=5 peer_id=7 start=0xFFFFFFFE crc; send b 1 op=read; "
      "send back 2; ack back 2; ack back 0 cack=3; send back 1",
      "responses midstream"};
  CHECK(late.findings(Tap::kTarget).empty());
}

TEST_CASE("A close is answered, and ends its connection", "[check]") {
  check_cases(Tap::kTarget, {"send a 1; ack a 0; close a"},
              {{"+2ms resend a 1", "4 close_unanswered"},
               {"resend a 1; ack a 1 cack=0", ""},
               {"nack a 1 code=0x11; +2ms resend a 1", ""},
               {"ack a 1 cack=0; +2ms resend a 1; nack a 1 code=0x0e spdcid=0", ""},
               {"ack a 1 cack=0; resend a 1; nack a 1 code=0x0e", "6 use_after_close"},
               {"ack a 1 cack=0; resend a 1; nack a 1 code=0x10", "6 use_after_close"},
               {"ack a 1 cack=0; resend a 1; ack a 1 retx", "6 use_after_close"},
               {"ack a 1 cack=0; send a 1; ack a 2", "6 use_after_close"},
               // A late copy of the SYN.
               {"ack a 1; connection b id=5 peer_id=7 start=0xFFFFFFFE crc; send b 1; ack b 0",
                "6 use_after_close"}});
  check_cases(Tap::kTarget, {"send a 1; ack a 0; close a; ack a 1", ""},
              {{"resend a 1; ack a 1 retx", ""}, {"send a 1; ack a 2", "6 use_after_close"}});
  check_cases(Tap::kInitiator, {"send a 1; ack a 0; close a"},
              {{"resend a 1", ""},
               {"ack a 1 cack=0; resend a 1", "5 resend_of_acked"},
               {"send a 1", "4 use_after_close"}});
}

TEST_CASE("An ordered connection's NACK names the PSN expected", "[check]") {
  // Packet 1 never arrives: it goes to another connection.
  const std::string lines = "send a 1; ack a 0; send a 1 spdcid=9; send a 2";
  check_cases(Tap::kTarget, {lines, "responses ordered"},
              {{"nack a 3 code=0x0d expected=1", ""},
               {"nack a 3 code=0x0d expected=0", "6 wrong_nack_payload"},
               {"nack a 3 code=0x0d expected=2", "6 wrong_nack_payload"},
               {"nack a 3 code=0x0d expected=3", "6 wrong_nack_payload"},
               {"nack a 3 code=0x09 expected=1", ""},
               {"nack a 3 code=0x09 expected=3", "6 wrong_nack_payload"},
               {"nack a 3 code=0x09 payload=0", ""},
               {"nack a 3 code=0x17 payload=99", ""}});
  check_cases(Tap::kTarget, {lines}, {{"nack a 3 code=0x09 expected=3", ""}});
}

TEST_CASE("A damaged packet draws no answer", "[check]") {
  const auto [damage, cause] = GENERATE(table<std::string, std::string>(
      {{"checksum", "3 bad_checksum"}, {"length", "3 bad_length"}, {"crc", "3 bad_checksum"}}));
  check_cases(Tap::kTarget, {"send a 1; ack a 0; send a 1 damage=" + damage},
              {{"resend a 1; ack a 1 retx", cause},
               {"ack a 1", cause + ", 4 damaged_answered"},
               {"nack a 1 code=0x19", cause + ", 4 damaged_answered"},
               {"send a 1; ack a 2", cause + ", 5 ack_not_received"}});
  check_cases(Tap::kTarget, {"send a 1; ack a 0"},
              {{"resend a 0 damage=" + damage + "; ack a 0 req=close", cause}});
}

TEST_CASE("Recorded traffic of the reference provider passes, but for SUET's repeated close",
          "[check]") {
  const auto capture = shared_path("interop/fix1-close.pcap");
  if (!capture) return;
  const auto findings_at = [&](const char* host) {
    Findings found;
    testbench::check_capture({*capture, {}, {*wire::IpAddress::parse(host), true}, false},
                             [&](const testbench::Finding& finding) {
                               found.push_back(fmt::format("{} {}", finding.frame, finding.rule));
                             });
    return found;
  };
  CHECK(findings_at("10.0.0.1").empty());
  Findings repeats;  // the first repeat, in frame 72, can have crossed the ACK
  for (int frame = 74; frame <= 90; frame += 2)
    repeats.push_back(fmt::format("{} resend_of_acked", frame));
  CHECK(findings_at("10.0.0.2") == repeats);
}

}  // namespace uenic::test
