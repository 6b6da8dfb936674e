// Captures as switches deliver them, and what check makes of those that prove too little.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <functional>

#include "testbench/capture/capture_reader.hpp"
#include "testbench/capture/capture_writer.hpp"
#include "tests/support/scenario_run.hpp"

namespace uenic::test {
namespace {

using Catch::Contains;
using Octets = std::vector<std::uint8_t>;

Octets octets_of(std::string digits) {
  std::erase(digits, ' ');
  Octets bytes;
  for (std::size_t at = 0; at < digits.size(); at += 2) {
    bytes.push_back(static_cast<std::uint8_t>(std::stoul(digits.substr(at, 2), nullptr, 16)));
  }
  return bytes;
}

Octets joined(Octets first, std::span<const std::uint8_t> second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Octets in_ipv4(unsigned protocol, const std::string& header,
               std::span<const std::uint8_t> payload) {
  const Octets inner = joined(octets_of(header), payload);
  return joined(
      octets_of(fmt::format(
          "020000000009 020000000008 0800 4500 {:04x} 00004000 40{:02x} 0000 c6336407 c6336408",
          20 + inner.size(), protocol)),
      inner);
}

/// Four packets and their ACK, and then whatever `more` adds.
struct SentCapture {
  explicit SentCapture(const std::string& more = "") {
    write_file(folder / "a.trace", "uenic-trace 1\nconnection a\n0 send a 4\n5us ack a 3\n" + more);
    REQUIRE(run_uenic({"compile", folder / "a.trace", "--out", path}).status == 0);
  }

  /// The path of a copy in which each frame has been through `change`.
  std::string changed(const std::function<Octets(Octets, std::uint64_t number)>& change) const {
    std::string copy = folder / "b.pcap";
    testbench::CaptureWriter writer(copy);
    for (testbench::CaptureReader reader(path); const auto frame = reader.next();) {
      writer.write(frame->time_ns,
                   change({frame->bytes.begin(), frame->bytes.end()}, frame->number));
    }
    writer.close();
    return copy;
  }

  TempDir folder;
  std::string path = folder / "a.pcap";
};

TEST_CASE("Frames in a tunnel decode as they do bare, whole or cut", "[check][capture]") {
  const auto [name, protocol, header, carries_ip] =
      GENERATE(table<std::string, unsigned, std::string, bool>({
          {"VXLAN", 17, "c000 12b5 0000 0000 08000000 00000100", false},
          {"VXLAN on Linux's port", 17, "c000 2118 0000 0000 08000000 00000100", false},
          {"Geneve with an option", 17, "c000 17c1 0000 0000 0200 6558 00000a00 00008001 0000000c",
           false},
          {"Geneve of IP", 17, "c000 17c1 0000 0000 0000 0800 00000a00", true},
          {"IP in IP", 4, "", true},
          {"GRE with a key", 47, "2000 0800 00000007", true},
          {"ERSPAN I", 47, "0000 88be", false},
          {"ERSPAN II", 47, "1000 88be 00000001 10000001 00000000", false},
          {"ERSPAN III", 47, "1000 22eb 00000001 20000001 00000000 0000 0006", false},
          {"ERSPAN III of IP, with a platform's header", 47,
           "1000 22eb 00000001 20000001 00000000 0000 0807 0c000000 00000000", true},
      }));
  const std::size_t most_bytes = GENERATE(9000U, 200U);
  CAPTURE(name, most_bytes);
  const SentCapture sent;
  const auto wrap = [&, number = protocol, digits = header, skipped = carries_ip ? 14U : 0U](
                        const Octets& frame, std::uint64_t) {
    Octets outer = in_ipv4(number, digits, std::span(frame).subspan(skipped));
    outer.resize(std::min(outer.size(), most_bytes));
    return outer;
  };
  CHECK(run_uenic({"decode", sent.changed(wrap)}).out == run_uenic({"decode", sent.path}).out);
}

TEST_CASE("A switch's timestamp header is stepped over", "[check][capture]") {
  const Octets stamp =
      octets_of(GENERATE("d28b 0001 0010 00000001 00000002", "d28b 0001 0120 0001 00000002"));
  const SentCapture sent;
  const std::string stamped = sent.changed([&](Octets frame, std::uint64_t) {
    frame.insert(frame.begin() + 12, stamp.begin(), stamp.end());
    return frame;
  });
  CHECK(run_uenic({"decode", stamped}).out == run_uenic({"decode", sent.path}).out);
}

TEST_CASE("What is not unwrapped is named, with no advice that leads nowhere", "[check][capture]") {
  const SentCapture sent;
  const Outcome check = run_uenic({"check", sent.changed([](const Octets& frame, std::uint64_t) {
                                     return in_ipv4(50, "00000001 00000001", frame);
                                   })});
  CHECK(check.status == 2);
  CHECK_THAT(check.err, Contains("IPsec") && !Contains("--set"));
}

TEST_CASE("A fault shows through a mirror that cuts frames", "[check]") {
  const SentCapture sent("9us resend a 2\n");
  const Outcome check = run_uenic({"check", sent.changed([](Octets frame, std::uint64_t) {
                                     frame.resize(std::min<std::size_t>(frame.size(), 128));
                                     return frame;
                                   })});
  CHECK(check.status == 1);
  CHECK_THAT(check.out, Catch::StartsWith("frame 6: resend_of_acked") && !Contains("bad_length"));
  CHECK_THAT(check.err, Contains("5 frames cut to 128 bytes"));
}

TEST_CASE("A mirror's cut is told from damage, whatever else the capture holds", "[check]") {
  const SentCapture sent("9us resend a 2\n");
  const auto cut = [](Octets frame, std::uint64_t number) {
    frame.resize(std::min<std::size_t>(frame.size(), 128));
    if (number == 3) frame.insert(frame.begin() + 12, {0x81, 0, 0, 1});  // tagged after the cut
    return number == 1 ? in_ipv4(6, "", Octets(900)) : frame;            // the collector's own TCP
  };
  const Outcome mirrored = run_uenic({"check", sent.changed(cut)});
  CHECK_THAT(mirrored.out,
             Catch::StartsWith("frame 6: resend_of_acked") && !Contains("bad_length"));

  const Outcome damaged =
      run_uenic({"check", SentCapture().changed([](Octets frame, std::uint64_t number) {
                   if (number == 1) frame.resize(1000);
                   return frame;
                 })});
  CHECK(damaged.status == 2);
  CHECK_THAT(damaged.err, Contains("frame 1 has 1000 bytes, and frame 2 does not fit"));
}

TEST_CASE("A frame that a tunnel fragments is judged, and one that stays wrapped is no pass",
          "[check]") {
  const SentCapture sent("9us resend a 2\n");
  const auto with_resend = [&](const std::function<Octets(Octets)>& change) {
    return run_uenic({"check", sent.changed([&](const Octets& frame, std::uint64_t number) {
                        return number == 6 ? change(frame) : frame;
                      })});
  };
  const auto more_follow = [](Octets packet) {
    packet[20] = 0x20;
    return packet;
  };
  const Outcome tunnelled = with_resend([&](const Octets& frame) {
    return more_follow(in_ipv4(47, "0000 88be", std::span(frame).first(1476)));
  });
  CHECK_THAT(tunnelled.out, Catch::StartsWith("frame 6: resend_of_acked"));
  const Outcome bare = with_resend(more_follow);
  CHECK(bare.status == 2);
  CHECK_THAT(bare.err, Contains("UET in IP fragments"));
  const Outcome labelled = with_resend([](Octets frame) {
    frame[12] = 0x88;
    frame[13] = 0x47;
    return frame;
  });
  CHECK(labelled.status == 2);
  CHECK_THAT(labelled.err, Contains("MPLS"));
}

TEST_CASE("check judges lengths and checksums, and counts what it judged", "[check]") {
  const SentCapture sent;
  const Outcome sound = run_uenic({"check", sent.path});
  CHECK(sound.status == 0);
  CHECK_THAT(sound.err, Contains("bad_length           5 frames judged") &&
                            Contains("ack_never_sent       1 frame judged"));

  const auto [at, finding] = GENERATE(table<std::size_t, std::string>({
      {25, "bad_checksum: the IPv4 checksum is wrong"},
      {39, "bad_length: the UDP length is 4165, but IP leaves 4164 bytes"},
      {41, "bad_checksum: the UDP checksum is wrong"},
      {17, "bad_length: the frame has 4198 bytes, but its IP packet ends at 4199"},
  }));
  const Outcome check =
      run_uenic({"check", sent.changed([byte = at](Octets frame, std::uint64_t number) {
                   if (number == 2) frame[byte] ^= 1U;
                   return frame;
                 })});
  CHECK(check.status == 1);
  CHECK_THAT(check.out, Contains("frame 2: " + finding));
}

TEST_CASE("Another port is advised only if its packets read as UET", "[check]") {
  const SentCapture sent;
  const bool is_uet = GENERATE(false, true);
  const Outcome check = run_uenic({"check", sent.changed([&](Octets frame, std::uint64_t) {
                                     frame[37] ^= 1U;  // port 4792
                                     if (!is_uet) frame[42] = 0xFF;
                                     return frame;
                                   })});
  CHECK_THAT(check.err,
             Contains(is_uet ? "add --set wire.udp_port=4792" : "4792, whose packets do not"));
}

TEST_CASE("check does not pass what it could not judge", "[check]") {
  const SentCapture sent;
  const std::string without_ack = sent.changed([](Octets frame, std::uint64_t number) {
    if (number == 5) frame[42] = 0xFF;  // no such PDS type
    return frame;
  });
  const Outcome check = run_uenic({"check", without_ack, "--at", "receiver", "--nic", "10.0.0.2"});
  CHECK(check.status == 2);
  CHECK_THAT(check.err, Contains("from frame 5 on, could not be judged") &&
                            Contains("ack_not_received     0 frames judged"));
}

}  // namespace
}  // namespace uenic::test
