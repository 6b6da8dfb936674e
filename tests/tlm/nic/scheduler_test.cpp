// tx_scheduler and packet_builder in the model, from the registers to the frames on the line.
#include <catch2/catch.hpp>
#include <deque>
#include <numeric>

#include "firmware/uenic_regs.h"
#include "tests/tlm/nic/model_rig.hpp"

namespace uenic::test {
namespace {

using Numbers = std::vector<int>;

constexpr wire::Psn kStart = 0xFFFFFFFC;
constexpr std::uint16_t kFirstId = 40;
constexpr std::uint16_t kPeerId = 900;

/// No limit from the rate, and no resend that a test does not ask for.
config::Settings patient_settings(std::uint32_t line_rate_mbps = 400'000) {
  return {.nic = {.line_rate_mbps = line_rate_mbps},
          .cc = {.algorithm = config::Algorithm::kNone},
          .retransmit = {.timeout_ns = 1'000'000'000, .fast = false}};
}

Numbers up_to(int last) {
  Numbers numbers(static_cast<std::size_t>(last) + 1);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

struct LineTap : sc_core::sc_module {
  sim::TargetSocket<wire::DescriptorPtr, LineTap> socket{"socket", *this, &LineTap::take};
  std::vector<wire::Pds> headers;
  std::vector<sim::Picos> times;

  LineTap(const sc_core::sc_module_name& name, nic::Nic& nic) : sc_module(name) {
    nic.line_out.bind(socket);
  }
  void take(wire::DescriptorPtr& frame, sc_core::sc_time& delay) {
    headers.push_back(frame->headers.pds);
    times.push_back(sim::time_after(delay));
  }
};

/// Packets are numbered from kStart. With no host they have no payload, so the line never limits.
struct Transmitter : ModelRig {
  LineTap line{sc_core::sc_gen_unique_name("line"), model};

  using ModelRig::ModelRig;

  void connect(std::uint16_t slot = 0, uenic_route route = {}) {
    route.ip[0] = 0x0A000002;  // where frame_of() comes from
    REQUIRE(uenic_connect(driver.connections(), static_cast<std::uint16_t>(kFirstId + slot), slot,
                          kStart, &route));
  }
  void post(std::uint32_t packets, std::uint16_t slot = 0) {
    driver.write(UENIC_POST_SIZE, packets * 4096);
    driver.write(UENIC_POST, slot);
  }
  void start(const config::Settings& settings, std::uint32_t packets,
             const uenic_route& route = {}) {
    boot(settings);
    connect(0, route);
    post(packets);
  }
  void ack(int packet, int cumulative, std::uint8_t mpr = 0) {
    const auto frame = frame_of({.type = wire::PdsType::kAckCc,
                                 .spdcid = kPeerId,
                                 .dpdcid = kFirstId,
                                 .ack_psn_offset = static_cast<std::int16_t>(packet - cumulative),
                                 .cack_psn = kStart + static_cast<wire::Psn>(cumulative),
                                 .mpr = mpr});
    driver.receive({.bytes = frame});
  }
  void nack(int packet, std::uint8_t code = 1, std::uint8_t flags = 0, int expected = 0) {
    const auto frame = frame_of({.type = wire::PdsType::kNack,
                                 .flags = flags,
                                 .dpdcid = kFirstId,
                                 .payload = kStart + static_cast<wire::Psn>(expected),
                                 .nack_code = code,
                                 .nack_psn = kStart + static_cast<wire::Psn>(packet)});
    driver.receive({.bytes = frame});
  }

  void await(std::size_t packets) {
    for (int step = 0; step < 10'000 && line.headers.size() < packets; ++step) driver.pause(50);
    REQUIRE(line.headers.size() == packets);
  }
  /// All that have left, this much later.
  Numbers sent_after(std::uint64_t pause_ns = 100'000) {
    driver.pause(pause_ns);
    Numbers numbers;
    for (const wire::Pds& pds : line.headers) numbers.push_back(static_cast<int>(pds.psn - kStart));
    return numbers;
  }
};

}  // namespace

TEST_CASE_METHOD(Transmitter, "A window of packets leaves, and one more for a cumulative ACK",
                 "[scheduler]") {
  simulate([&] {
    start(patient_settings(), 300);
    REQUIRE(sent_after() == up_to(255));
    ack(5, -1);
    REQUIRE(sent_after() == up_to(255));
    ack(0, 0);
    REQUIRE(sent_after() == up_to(256));

    // Only the packet that fills the window asks for an ACK. SYN lasts until the first one.
    const auto header = [](std::uint32_t packet, std::uint8_t flags, std::int16_t clear_offset) {
      const bool syn = (flags & wire::kFlagSyn) != 0;
      return wire::Pds{.type = wire::PdsType::kRudCcRequest,
                       .flags = flags,
                       .spdcid = kFirstId,
                       .dpdcid = syn ? std::uint16_t{0} : kPeerId,
                       .psn = kStart + packet,
                       .psn_offset = static_cast<std::uint16_t>(syn ? packet : 0),
                       .clear_psn_offset = clear_offset};
    };
    CHECK(line.headers[256].req_cc_state == Approx(200'000).margin(200));
    for (wire::Pds& pds : line.headers) pds.req_cc_state = 0;
    CHECK(line.headers[0] == header(0, wire::kFlagSyn, -1));
    CHECK(line.headers[254] == header(254, wire::kFlagSyn, -255));
    CHECK(line.headers[255] == header(255, wire::kFlagSyn | wire::kFlagAckRequest, -256));
    CHECK(line.headers[256] == header(256, wire::kFlagAckRequest, -256));
  });
}

TEST_CASE_METHOD(Transmitter, "A message takes a packet for each MTU that it begins",
                 "[scheduler]") {
  simulate([&] {
    boot(patient_settings());
    connect();
    for (const std::uint32_t bytes : {0U, 1U, 4095U, 4096U, 4097U, 8192U}) {
      driver.write(UENIC_POST_SIZE, bytes);
      driver.write(UENIC_POST, 0);
      driver.pause(1000);
    }
    Numbers asks;  // the last of each message
    for (const wire::Pds& pds : line.headers) asks.push_back(pds.ack_request() ? 1 : 0);
    CHECK(asks == Numbers{1, 1, 1, 1, 0, 1, 0, 1});
  });
}

TEST_CASE("Packets in flight stay under the rate times the target", "[scheduler]") {
  struct Limit {
    std::uint32_t rate_mbps, own_target_ns;
    int packets;
  };
  // Of 4222 bytes: 59.2 in the NIC's 5 us at 400 Gb/s, 14.8 at 100 Gb/s, 29.6 in 2.5 us, and 0.1.
  const std::vector<Limit> limits = {
      {400'000, 0, 60}, {100'000, 0, 15}, {400'000, 2500, 30}, {400'000, 10, 1}};
  std::deque<Transmitter> nics(limits.size());
  simulate([&] {
    for (std::size_t i = 0; i < limits.size(); ++i) {
      CAPTURE(i);
      config::Settings settings = patient_settings(limits[i].rate_mbps);
      settings.cc = {.rtt_target_is_auto = true, .weight_rtt = 0};  // so the late ACK cuts nothing
      nics[i].start(settings, 200, {.rtt_target_ns = limits[i].own_target_ns});
      const int last = limits[i].packets - 1;
      REQUIRE(nics[i].sent_after() == up_to(last));
      CHECK(nics[i].line.headers.back().ack_request());
      nics[i].ack(last, -1);
      CHECK(nics[i].sent_after() == up_to(last + 1));
    }
  });
}

TEST_CASE("Pacing is never slower than the rate, and at most 0.4% faster", "[scheduler]") {
  const std::vector<std::uint32_t> rates_mbps = {400'000, 262'144, 100'000, 33'333, 1000};
  std::deque<Transmitter> nics(rates_mbps.size());
  simulate([&] {
    for (std::size_t i = 0; i < rates_mbps.size(); ++i) {
      CAPTURE(rates_mbps[i]);
      nics[i].start(patient_settings(rates_mbps[i]), 252);
      REQUIRE(nics[i].sent_after(10'000'000) == up_to(251));
      // The pause after the first is shorter by the time that the connection was idle.
      const std::vector<sim::Picos>& times = nics[i].line.times;
      const double exact_ps = 250 * 4222 * 8e6 / rates_mbps[i];
      const auto taken_ps = static_cast<double>(times[251] - times[1]);
      CHECK(taken_ps <= exact_ps + 1000);
      CHECK(taken_ps >= 0.996 * exact_ps - 1000);
    }
  });
}

TEST_CASE_METHOD(Transmitter, "Connections share a full line in turn", "[scheduler]") {
  struct FullPackets : nic::HostSide {
    void fetch(std::uint16_t /*slot*/, wire::Psn /*psn*/, wire::Descriptor& packet) override {
      packet.headers.pds.next_hdr = wire::kNextHdrRequest;
      packet.payload_bytes = 4096;
    }
  } host;
  model.attach(host);
  simulate([&] {
    boot(patient_settings());
    for (std::uint16_t slot = 0; slot < 3; ++slot) connect(slot);
    for (std::uint16_t slot = 0; slot < 3; ++slot) post(50, slot);
    REQUIRE(sent_after().size() == 150);
    Numbers slots;
    Numbers in_turn;
    for (const wire::Pds& pds : line.headers) slots.push_back(pds.spdcid - kFirstId);
    for (int i = 0; i < 150; ++i) in_turn.push_back(i % 3);
    CHECK(slots == in_turn);
    CHECK(line.times.back() - line.times.front() == 149ULL * 84'440);  // 4222 bytes at 400 Gb/s
  });
}

TEST_CASE_METHOD(Transmitter,
                 "Resends go before new data, oldest first, unless acknowledged meanwhile",
                 "[scheduler]") {
  simulate([&] {
    start(patient_settings(10'000), 8);
    await(5);
    for (const int packet : {4, 1, 2}) nack(packet);
    ack(2, 0);
    REQUIRE(sent_after() == Numbers{0, 1, 2, 3, 4, 1, 4, 5, 6, 7});
    CHECK(line.headers[5].flags == (wire::kFlagRetx | wire::kFlagAckRequest));
    CHECK(line.headers[7].flags == 0);
    CHECK(driver.read(UENIC_TX_PACKETS) == 10);
    CHECK(driver.read(UENIC_TX_RESENDS) == 2);
  });
}

TEST_CASE_METHOD(Transmitter, "An ordered connection goes back once for a run of NACKs",
                 "[scheduler]") {
  simulate([&] {
    start(patient_settings(10'000), 7, {.in_order = true});
    await(5);
    ack(1, 1);
    nack(3, 0x0D, 0, 2);
    await(6);
    nack(4, 0x0D, 0, 2);
    CHECK(sent_after() == Numbers{0, 1, 2, 3, 4, 2, 3, 4, 5, 6});
    CHECK(line.headers[0].type == wire::PdsType::kRodCcRequest);
  });
}

TEST_CASE_METHOD(Transmitter, "An expiry does not count while its resend waits", "[scheduler]") {
  simulate([&] {
    // A packet takes 33.8 us of this rate, which is 16 timeouts.
    config::Settings settings = patient_settings(1000);
    settings.retransmit = {.timeout_ns = 2000, .max_retries = 2, .backoff = 1};
    start(settings, 1);
    CHECK(sent_after(66'000) == Numbers{0, 0});
    CHECK(driver.read(UENIC_CONNECTION_ERRORS) == 0);
    CHECK(sent_after(6000) == Numbers{0, 0, 0});
    CHECK(driver.read(UENIC_CONNECTION_ERRORS) == 1);
    CHECK(sent_after() == Numbers{0, 0, 0});
    CHECK(driver.read(UENIC_RESENDS_TIMEOUT) == 2);
  });
}

TEST_CASE_METHOD(Transmitter, "After a timeout, one packet is in flight until an ACK comes",
                 "[scheduler]") {
  simulate([&] {
    config::Settings settings = patient_settings();
    settings.retransmit.timeout_ns = 100'000;
    start(settings, 3);
    REQUIRE(sent_after(150'000) == Numbers{0, 1, 2, 0});
    ack(0, 0);
    REQUIRE(sent_after(10'000) == Numbers{0, 1, 2, 0, 1, 2});
  });
}

TEST_CASE_METHOD(Transmitter, "A sender that is refused backs off, and never gives up",
                 "[scheduler]") {
  simulate([&] {
    config::Settings settings = patient_settings();
    settings.retransmit.max_retries = 0;
    start(settings, 1, {.rtt_target_ns = 5000});
    for (std::size_t tries = 1; tries <= 8; ++tries) {
      await(tries);
      driver.pause(1000);
      nack(0, 0x04, tries == 1 ? 0 : wire::kFlagRetx);
    }
    // The target and a quarter of the wait so far, spread by the PSN's low byte, 252 of 256.
    for (std::size_t at = 1; at < 7; ++at) {
      const auto waited_ps = static_cast<double>(line.times[at] - line.times[0]);
      CHECK(line.times[at + 1] - line.times[at] ==
            Approx((5e6 + waited_ps / 4) * (1 + 252.0 / 256)).epsilon(0.03));
    }
  });
}

TEST_CASE_METHOD(Transmitter, "No packet goes beyond the peer's range", "[scheduler]") {
  simulate([&] {
    start(patient_settings(), 400);
    driver.pause(4000);
    ack(9, 9, 1);
    REQUIRE(sent_after() == up_to(9 + 128));
    ack(9, 9, 2);  // not later than the last
    REQUIRE(sent_after() == up_to(9 + 128));
    ack(10, 10, 2);
    CHECK(sent_after() == up_to(10 + 256));
  });
}

TEST_CASE("An empty pool stalls every connection until pages come back", "[scheduler]") {
  Transmitter small(model::Hardware{.pool_packets = 32});
  simulate([&] {
    small.start(patient_settings(), 40);
    REQUIRE(small.sent_after() == up_to(23));  // the last page is not for those with no ACK yet
    small.ack(0, 0);
    REQUIRE(small.sent_after() == up_to(31));
    small.connect(1);
    small.post(8, 1);
    REQUIRE(small.sent_after() == up_to(31));
    small.ack(15, 15);
    CHECK(small.sent_after(2000).size() == 48);
    CHECK(small.driver.read(UENIC_TX_RESENDS) == 0);
  });
}

}  // namespace uenic::test
