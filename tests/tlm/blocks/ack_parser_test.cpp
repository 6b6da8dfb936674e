#include "tests/support/hex.hpp"
#include "tests/tlm/blocks/rigs.hpp"

namespace uenic::test {
namespace {

// A marked ACK_CC from 10.0.0.2 for connection 7, up to PSN 1000, with the packet 1002 in its SACK.
std::vector<std::uint8_t> marked_ack() {
  return hex(
      "020000000001 020000000002 0800"
      "4500003c 00000000 401166af 0a000002 0a000001"
      "c000 12b9 0028 0000"
      "4020 0000 000003e8 8000 0007 0008 0000 0000000000000004 0000 00000000 0000");
}

model::Parsed parse_with(model::AckParser& parser, const model::Frame& frame) {
  model::Parsed parsed;
  model::Parsing parsing{frame, parsed};
  sc_core::sc_time delay;
  parser.b_transport(parsing, delay);
  CHECK(delay >= sc_core::sc_time(2, sc_core::SC_NS));
  return parsed;
}

TEST_CASE("ack_parser reads an ACK, shows it, and hands on its event", "[ack_parser]") {
  Chain chain;
  model::AckParser parser("parser", chain.chassis.context());
  Recorder<model::Parsed> results;
  parser.results().bind(results);
  parser.out(chain.chassis);
  pass_ns(100);

  const std::vector<std::uint8_t> bytes = marked_ack();
  const model::AckFields fields = parse_with(parser, {bytes}).fields;
  CHECK(fields.verdict == model::FrameVerdict::kAck);
  CHECK(fields.psn == 1000);
  CHECK(fields.dpdcid == 7);
  CHECK(fields.sack_bitmap == 4);
  CHECK(fields.source.low == 0x0A000002);
  REQUIRE(results.seen.size() == 1);
  CHECK(results.seen[0].fields == fields);

  const model::Txn& txn = chain.commits.seen.back();
  CHECK(txn.ev.c_flag);
  CHECK(txn.ev.now_ns == 102);
  CHECK(txn.sack.verdict == model::Verdict::kUnknownConnection);
}

TEST_CASE("ack_parser names what is wrong with a frame", "[ack_parser]") {
  Chain chain;
  model::AckParser parser("parser", chain.chassis.context());
  pass_ns(0);
  std::vector<std::uint8_t> bytes = marked_ack();
  const auto verdict = [&](bool bad_fcs = false) {
    return parse_with(parser, {bytes, bad_fcs}).fields.verdict;
  };
  CHECK(verdict(true) == model::FrameVerdict::kBadFcs);
  chain.chassis.write({model::reg::kUdpPort.offset, 4794});
  CHECK(verdict() == model::FrameVerdict::kOther);
  chain.chassis.write({model::reg::kUdpPort.offset, 4793});
  bytes[22] = 63;
  CHECK(verdict() == model::FrameVerdict::kBadChecksum);
  bytes.pop_back();
  CHECK(verdict() == model::FrameVerdict::kCutFrame);
}

}  // namespace
}  // namespace uenic::test
