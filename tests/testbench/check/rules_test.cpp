// Each rule of the protocol checker, on both sides of its limit.
#include <malloc.h>

#include <catch2/catch.hpp>

#include "testbench/check/tap_locator.hpp"
#include "tests/testbench/check/findings.hpp"

namespace uenic::test {
namespace {

/// The frames of one connection at a tap, 100 ns apart. Packets count from `start`.
struct TappedTalk {
  const wire::IpAddress sender = *wire::IpAddress::parse("10.0.0.1");
  const wire::IpAddress receiver = *wire::IpAddress::parse("10.0.0.2");
  wire::Psn start = 0xFFFFFFFE;
  std::uint16_t pdcid = 7;
  bool syn = true;
  std::int64_t now_ns = 0;
  std::vector<testbench::Sighting> frames;

  [[nodiscard]] wire::Psn psn(int packet) const { return wire::psn_add(start, packet); }

  testbench::Sighting& add(const wire::IpHeader& ip, const wire::Pds& pds, std::uint32_t bytes) {
    wire::ParsedFrame parsed;
    parsed.ip = ip;
    parsed.pds = pds;
    parsed.ip_end = bytes;
    return frames.emplace_back(frames.size() + 1, now_ns += 100, parsed);
  }
  testbench::Sighting& send(int packet, std::uint8_t flags = 0) {
    return add({sender, receiver},
               {.type = wire::PdsType::kRudRequest,
                .flags = static_cast<std::uint8_t>(flags | (syn ? wire::kFlagSyn : 0)),
                .spdcid = pdcid,
                .psn = psn(packet),
                .psn_offset = static_cast<std::uint16_t>(syn ? packet : 0),
                .clear_psn_offset = static_cast<std::int16_t>(-1 - packet)},
               4198);
  }
  void send_range(int first, int last) {
    for (int packet = first; packet <= last; ++packet) send(packet);
  }
  void close(int packet) {
    send(packet).pds.type = wire::PdsType::kControl;
    frames.back().pds.next_hdr = wire::kCtlClose;
  }
  /// Bit i of `sack` is packet i.
  wire::Pds& ack(int packet, int cumulative, std::uint64_t sack = 0, std::uint8_t flags = 0) {
    syn = false;
    return add({receiver, sender},
               {.type = wire::PdsType::kAckCc,
                .flags = flags,
                .dpdcid = pdcid,
                .ack_psn_offset = static_cast<std::int16_t>(packet - cumulative),
                .cack_psn = psn(cumulative),
                .mpr = 1,
                .sack_psn_offset = static_cast<std::int16_t>(-cumulative),
                .sack_bitmap = sack},
               74)
        .pds;
  }
  void ack_counting(int packet, std::uint8_t marks, std::uint8_t packets) {
    wire::Pds& pds = ack(packet, packet);
    pds.type = wire::PdsType::kAckCcx;
    pds.cc_type = wire::kCcxTypeExtension;
    pds.ext_version = wire::kExtensionVersion;
    pds.ce_count = marks;
    pds.pkt_count = packets;
  }

  [[nodiscard]] Findings at_sender() const { return findings_in(frames, {sender}); }
  [[nodiscard]] Findings at_receiver() const { return findings_in(frames, {receiver, true}); }
  [[nodiscard]] Findings on_path() const { return findings_in(frames, {receiver}); }
};

}  // namespace

TEST_CASE_METHOD(TappedTalk, "Each field of an ACK may name only what was sent", "[check]") {
  send_range(0, 3);
  ack(3, -1, 0b1000);  // frame 5
  ack(4, -1);
  ack(3, 4);
  ack(3, -1, 0b11000);
  ack(-2, -2);
  ack(900, -1, 0, wire::kFlagProbe);  // the offset is opaque
  const Findings expected{"9 ack_never_sent", "6 ack_never_sent", "7 ack_never_sent",
                          "8 ack_never_sent"};
  CHECK(at_sender() == expected);
  CHECK(on_path() == expected);
  send(4);  // too late to excuse them
  CHECK(at_sender() == expected);
}

TEST_CASE_METHOD(TappedTalk, "Frames that a capture missed are no fault", "[check]") {
  send_range(0, 3);
  ack(0, 0);
  SECTION("requests") {
    ack(9, 9);
    send(10);
  }
  SECTION("ACKs") {
    send_range(4, 128);
    send(129).pds.clear_psn_offset = -128;
  }
  SECTION("both") {
    send(500).pds.clear_psn_offset = -20;
    ack(481, 481);
  }
  CHECK(at_sender().empty());
}

TEST_CASE_METHOD(TappedTalk, "In mid-stream only a new packet shows the highest PSN", "[check]") {
  syn = false;
  ack(30, 30);
  send(31, wire::kFlagRetx);
  ack(40, 40);
  send(50);
  ack(50, 50);
  CHECK(at_sender().empty());
  ack(51, 51);
  CHECK(at_sender() == Findings{"6 ack_never_sent"});
}

TEST_CASE_METHOD(TappedTalk, "The window ends 128 times mpr after cack_psn", "[check]") {
  send_range(0, 9);
  SECTION("by the best ACK") {
    ack(5, 5);
    ack(2, 2);
    send_range(10, 134);  // packet n is frame n + 3
    CHECK(at_sender() == Findings{"137 window_overrun"});
    CHECK(on_path() == Findings{"137 window_overrun"});
  }
  SECTION("also for a PSN that leaps") {
    ack(5, 5);
    send(300).pds.clear_psn_offset = -5;
    ack(6, 6);
    CHECK(at_sender() == Findings{"12 window_overrun"});
  }
  SECTION("or after the packets that ACKs have named, which a clear frees") {
    for (int packet = 0; packet <= 9; ++packet) ack(packet, -1);
    send_range(10, 138);  // packet n is frame n + 11
    CHECK(at_sender() == Findings{"149 window_overrun"});
  }
  SECTION("but not for the close of a sender that has failed") {
    ack(5, 5);
    send_range(10, 133);
    close(134);
    CHECK(at_sender().empty());
  }
  SECTION("not before an ACK tells it, or with mpr 0") {
    send_range(10, 300);
    ack(5, 5).mpr = 0;
    send(301);
    CHECK(at_sender().empty());
  }
}

TEST_CASE_METHOD(TappedTalk, "A resend may cross its ACK, by 1 us on an idle line", "[check]") {
  const int packet = GENERATE(0, 2, 4, 5);
  const int after_ns = GENERATE(1000, 1001);
  CAPTURE(packet, after_ns);
  send_range(0, 5);
  ack(4, 0, 0b100);
  now_ns += after_ns - 100;
  send(packet, wire::kFlagRetx);
  const bool is_fault = packet != 5 && after_ns > 1000;
  CHECK(at_sender() == (is_fault ? Findings{"8 resend_of_acked"} : Findings{}));
  CHECK(on_path().empty());  // the ACK can have been lost on its way
}

TEST_CASE_METHOD(TappedTalk, "On a busy line a resend can have waited for two packets", "[check]") {
  const int ahead = GENERATE(2, 3);
  send(0);
  ack(0, 0);
  frames.back().time_ns = now_ns += 3100;
  for (int packet = 1; packet <= ahead + 1; ++packet) {  // 10 Gb/s
    now_ns = std::int64_t{3400} * packet;
    packet <= ahead ? send(packet) : send(0, wire::kFlagRetx);
  }
  CHECK(at_sender() == (ahead == 3 ? Findings{"6 resend_of_acked"} : Findings{}));
}

TEST_CASE_METHOD(TappedTalk, "Two frames that are alike can both keep the line busy", "[check]") {
  const auto leave = [this](std::int64_t time_ns, wire::PdsType type) {
    add({sender, receiver}, {.type = type}, 76).time_ns = time_ns;
  };
  send(0).time_ns = 0;  // 10 Gb/s, at which each short frame takes 80 ns
  ack(0, 0);
  frames.back().time_ns = 1500;
  leave(3378, wire::PdsType::kAck);
  leave(3458, wire::PdsType::kAck);
  const bool is_idle = GENERATE(false, true);
  send(0, wire::kFlagRetx).time_ns = is_idle ? 3700 : 3538;
  CHECK(at_sender() == (is_idle ? Findings{"5 resend_of_acked"} : Findings{}));
}

TEST_CASE_METHOD(TappedTalk, "A second copy needs RETX, unless the capture doubled it", "[check]") {
  send_range(0, 1);
  send(1);
  send(0).pds.req_cc_state = 400;
  CHECK(at_sender() == Findings{"4 resend_without_retx"});
}

TEST_CASE_METHOD(TappedTalk, "An id that opens again starts afresh", "[check]") {
  const wire::Psn old_start = start;
  const wire::Psn new_start = start + GENERATE(0U, 2U, 5000U, 0x80000000U);
  CAPTURE(new_start);
  send_range(0, 3);
  ack(3, 3);
  close(4);
  ack(4, 4);
  now_ns += 5000;
  start = new_start;
  syn = true;
  send(0);
  send(0, wire::kFlagRetx);
  start = old_start;
  if (new_start != old_start) ack(1, 1);  // late
  start = new_start;
  CHECK(at_sender().empty());
  ack(50, 50);
  CHECK(at_sender() == Findings{std::to_string(frames.size()) + " ack_never_sent"});
}

TEST_CASE_METHOD(TappedTalk, "A receiver acknowledges only what arrived whole", "[check]") {
  send(0);
  send(2).trimmed = true;
  send(3);
  ack(3, 0, 0b1001);
  ack(3, 0);  // a 0 says nothing
  ack(3, 0, 0b1010);
  ack(3, 0, 0b1100);
  ack(2, 0);
  ack(3, 3);
  CHECK(at_receiver() == Findings{"6 wrong_sack_bit", "7 wrong_sack_bit", "8 ack_not_received",
                                  "9 ack_not_received"});
  CHECK(on_path().empty());
}

TEST_CASE_METHOD(TappedTalk, "ooo_count shows what a receiver held before the capture", "[check]") {
  syn = false;
  send(20);
  ack(20, 9, 1U << 20).ooo_count = 2;
  send(21);
  ack(21, 9, 1U << 21 | 1U << 25).ooo_count = 3;
  ack(21, 9, 1U << 15).ooo_count = 3;
  CHECK(at_receiver() == Findings{"5 wrong_sack_bit"});
}

TEST_CASE_METHOD(TappedTalk, "The C-flag is the mark of the copy that is answered", "[check]") {
  using wire::kFlagMarked, wire::kFlagRetx;
  send(0).marked = true;
  send(1);
  ack(1, 1, 0, kFlagMarked);  // not an OR
  ack(0, 1);
  send(1, kFlagRetx).marked = true;
  ack(1, 1, 0, kFlagRetx);
  ack(1, 1, 0, kFlagRetx | kFlagMarked);
  send(2).marked = true;
  frames.back().trimmed = true;
  add({receiver, sender},
      {.type = wire::PdsType::kNack, .dpdcid = pdcid, .nack_code = 1, .nack_psn = psn(2)}, 58);
  CHECK(at_receiver() ==
        Findings{"3 wrong_c_flag", "4 wrong_c_flag", "6 wrong_c_flag", "9 wrong_c_flag"});
  CHECK(on_path().empty());
}

TEST_CASE_METHOD(TappedTalk, "The CE-count is of the packets since the last ACK", "[check]") {
  const auto [marks, packets, fits] = GENERATE(table<std::uint8_t, std::uint8_t, bool>(
      {{2, 4, true}, {1, 4, false}, {3, 4, false}, {2, 5, false}, {1, 3, true}, {0, 3, false}}));
  CAPTURE(marks, packets);
  send(0).marked = true;
  send(1);
  ack_counting(1, 1, 2);
  // Packet 6 is still inside the NIC.
  for (const int packet : {2, 3, 4, 5, 6}) send(packet).marked = packet != 2 && packet != 5;
  ack_counting(5, marks, packets);
  CHECK(at_receiver() == (fits ? Findings{} : Findings{"9 wrong_ce_count"}));
}

TEST_CASE_METHOD(TappedTalk, "An ACK that only asks for a close has no mark of its own",
                 "[check]") {
  send(0).marked = true;
  ack(0, 0, 0, wire::kFlagMarked);
  const bool is_unprompted = GENERATE(false, true);
  ack(0, 0, 0, wire::kFlagRequestClose).service_time = is_unprompted ? 0xFFFF : 0;
  CHECK(at_receiver() == (is_unprompted ? Findings{} : Findings{"3 wrong_c_flag"}));
}

TEST_CASE_METHOD(TappedTalk, "The ACK of a close may cover packets that never came", "[check]") {
  send(0);
  ack(0, 0);
  send(2);
  close(3);
  ack(3, GENERATE(0, 2));
  CHECK(at_receiver().empty());
}

TEST_CASE_METHOD(TappedTalk, "The tap is at the host that answers at once", "[check]") {
  send(0);
  SECTION("after 100 ns") {
    ack(0, 0);
    CHECK(testbench::locate_tap(frames, false) == receiver);
  }
  SECTION("after a round trip") {
    now_ns += 4000;
    ack(0, 0);
    CHECK(testbench::locate_tap(frames, false) == sender);
    CHECK(testbench::locate_tap(frames, true) == receiver);
    frames.back().pds.service_time = 31;  // 3968 ns
    CHECK(testbench::locate_tap(frames, false) == receiver);
  }
}

TEST_CASE_METHOD(TappedTalk, "The checker's memory does not grow with the frames", "[check]") {
  const bool is_answered = GENERATE(true, false);
  const int packets_an_id = GENERATE(4, 1'000'000);
  CAPTURE(is_answered, packets_an_id);
  testbench::ProtocolChecker checker(
      {.nic = receiver, .receiver_rules = true, .max_connections = 64},
      [](const testbench::Finding&) {});
  std::size_t halfway_bytes = 0;
  for (int sent = 0; sent < 80'000; ++sent) {
    if (sent == 40'000) halfway_bytes = mallinfo2().uordblks;
    pdcid = static_cast<std::uint16_t>(sent / packets_an_id);
    const int packet = sent % packets_an_id;
    syn = packet == 0;
    send(packet);
    if (is_answered) ack(packet, packet);
    for (const testbench::Sighting& frame : frames) checker.observe(frame);
    frames.clear();
  }
  CHECK(mallinfo2().uordblks < halfway_bytes + 20'000);
  CHECK(checker.counts().findings == 0);
}

}  // namespace uenic::test
