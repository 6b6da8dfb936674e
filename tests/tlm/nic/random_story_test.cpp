// The model in closed loop with a lossy path and a receiver, judged by SenderOracle.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <deque>
#include <random>

#include "tests/tlm/nic/model_rig.hpp"
#include "tests/tlm/nic/sender_oracle.hpp"

namespace uenic::test {
namespace {

/// One NIC with a few connections, and all its settings and faults drawn from a seed.
class Story {
 public:
  Story(unsigned seed, std::map<std::string, int>& seen) : random_(seed) {
    settings_.retransmit = {.timeout_ns = pick<std::uint32_t>({6000, 10'000, 15'000}),
                            .tick_ns = pick<std::uint32_t>({100, 1000, 3000}),
                            .max_retries = pick<std::uint32_t>({1, 3, 7}),
                            .backoff = pick({1.0, 2.0}),
                            .fast = chance(50)};
    settings_.cc.decrease_factor = pick({1.5, 2.0, 4.0});
    for (std::uint16_t slot = 0; slot < 3; ++slot) {
      const wire::Psn start = pick<wire::Psn>({0, 0x7FFFFFF0, 0xFFFFFFC3});
      flows_.push_back({.slot = slot,
                        .start = start,
                        .loss_percent = pick({0, 3, 10, 30}),
                        .jitter_ns = pick({0, 800, 4000, 12'000}),
                        .longest_message = pick({1, 4, 30}),
                        .oracle = {settings_, start, seen}});
    }
  }

  void play() {
    rig_.boot(settings_);
    for (Flow& flow : flows_) {
      uenic_open(rig_.driver.connections(), id_of(flow), flow.slot, flow.start, 0);
      after(50, [this, &flow] { send_next(flow); });
    }
    for (; now_ns_ < kLengthNs; now_ns_ += kStepNs) {
      rig_.driver.wait_until(static_cast<std::uint64_t>(now_ns_));
      judge();
      if (agenda_.empty() || agenda_.begin()->first > now_ns_) continue;
      agenda_.extract(agenda_.begin()).mapped()();
    }
    rig_.driver.finish();
    judge();
    for (Flow& flow : flows_) flow.oracle.settle(kLengthNs - kStepNs);
  }

  /// The commit that was being judged.
  [[nodiscard]] std::string where() const {
    const nic::Commit& commit = rig_.commits.at(judged_ - 1);
    return fmt::format("slot {} at {} ns", commit.txn.lookup.slot, commit.time_ns);
  }

 private:
  static constexpr std::int64_t kLengthNs = 150'000;
  static constexpr std::int64_t kStepNs = 25;  // one input a step, so that none waits for another

  struct Flow {
    std::uint16_t slot;
    wire::Psn start;
    int loss_percent, jitter_ns, longest_message;
    SenderOracle oracle;
    std::vector<int> message_of;
    int left_in_message = 0;
    int known_cack = -1;
    bool failed = false;
    // The receiver.
    std::set<int> arrived;
    StoryAck next_ack{.pkt_count = 0};

    [[nodiscard]] wire::Psn psn(int packet) const { return start + static_cast<wire::Psn>(packet); }
  };
  using Judgement = std::function<void(const model::Txn&, std::int64_t)>;

  static std::uint16_t id_of(const Flow& flow) { return static_cast<std::uint16_t>(flow.slot + 9); }
  int up_to(int most) { return static_cast<int>(random_() % static_cast<unsigned>(most + 1)); }
  bool chance(int percent) { return up_to(99) < percent; }
  template <typename T>
  T pick(std::initializer_list<T> values) {
    return values.begin()[up_to(static_cast<int>(values.size()) - 1)];
  }
  void after(std::int64_t delay_ns, std::function<void()> action) {
    agenda_.emplace(now_ns_ + delay_ns, std::move(action));
  }
  void cross(const Flow& flow, const std::function<void()>& arrival) {
    const int copies = chance(flow.loss_percent) ? 0 : chance(3) ? 2 : 1;
    for (int i = 0; i < copies; ++i) after(1900 + up_to(flow.jitter_ns / 2), arrival);
  }
  std::uint64_t tag(Judgement judgement) {
    judgements_.push_back(std::move(judgement));
    return judgements_.size();
  }

  void send_next(Flow& flow) {
    const auto packet = static_cast<int>(flow.message_of.size());
    if (flow.failed || packet == 400) return;
    if (packet - flow.known_cack <= 256) {
      const bool som = flow.left_in_message == 0;
      flow.left_in_message = som ? up_to(flow.longest_message - 1) : flow.left_in_message - 1;
      flow.message_of.push_back(som ? packet : flow.message_of.back());
      transmit(flow, packet, false);
    }
    after(chance(2) ? up_to(9000) : 100, [this, &flow] { send_next(flow); });
  }

  void transmit(Flow& flow, int packet, bool retx) {
    if (flow.failed) return;
    const int message = flow.message_of.at(static_cast<std::size_t>(packet));
    rig_.driver.send({.slot = flow.slot,
                      .psn = flow.psn(packet),
                      .som = !retx && message == packet,
                      .retx = retx,
                      .tag = tag([&flow, packet, message](const model::Txn&, std::int64_t at_ns) {
                        flow.oracle.send(packet, message, at_ns);
                      })});
    if (chance(2)) return after(3900, [this, &flow, packet, retx] { nack(flow, packet, retx); });
    cross(flow,
          [this, &flow, packet, retx, sent_ns = now_ns_] { arrive(flow, packet, retx, sent_ns); });
  }

  void arrive(Flow& flow, int packet, bool retx, std::int64_t sent_ns) {
    StoryAck& next = flow.next_ack;
    flow.arrived.insert(packet);
    while (flow.arrived.contains(next.cack + 1)) ++next.cack;
    next.ce_count += chance(5) ? 1 : 0;
    if (++next.pkt_count < 4 && chance(50)) return;

    StoryAck ack = std::exchange(next, {.cack = next.cack, .pkt_count = 0});
    ack.packet = packet;
    ack.echo_ns = sent_ns;
    ack.sack_base = chance(50) ? ack.cack + 1 - up_to(7) : packet - up_to(63);
    for (int bit = 0; bit < 64; ++bit) {
      if (flow.arrived.contains(ack.sack_base + bit)) ack.sack_bitmap |= std::uint64_t{1} << bit;
    }
    cross(flow, [this, &flow, ack, retx] { deliver(flow, ack, retx); });
  }

  void deliver(Flow& flow, const StoryAck& ack, bool retx) {
    flow.known_cack = std::max(flow.known_cack, ack.cack);
    const auto frame =
        frame_of({.type = wire::PdsType::kAckCcx,
                  .flags = retx ? wire::kFlagRetx : std::uint8_t{0},
                  .dpdcid = id_of(flow),
                  .ack_psn_offset = static_cast<std::int16_t>(ack.packet - ack.cack),
                  .cack_psn = flow.psn(ack.cack),
                  .cc_type = wire::kCcxTypeExtension,
                  .sack_psn_offset = static_cast<std::int16_t>(ack.sack_base - ack.cack),
                  .sack_bitmap = ack.sack_bitmap,
                  .ext_version = wire::kExtensionVersion,
                  .echo_valid = true,
                  .ce_count = static_cast<std::uint8_t>(ack.ce_count),
                  .pkt_count = static_cast<std::uint8_t>(ack.pkt_count),
                  .rtt_echo = static_cast<std::uint32_t>(ack.echo_ns)});
    rig_.driver.receive(
        {.bytes = frame, .tag = tag([&flow, ack](const model::Txn& txn, std::int64_t at_ns) {
                           flow.oracle.ack(ack, txn, at_ns);
                         })});
  }

  void nack(Flow& flow, int packet, bool retx) {
    const auto frame = frame_of({.type = wire::PdsType::kNack,
                                 .flags = retx ? wire::kFlagRetx : std::uint8_t{0},
                                 .dpdcid = id_of(flow),
                                 .nack_code = 1,
                                 .nack_psn = flow.psn(packet)});
    rig_.driver.receive(
        {.bytes = frame,
         .tag = tag([&flow, packet, retx](const model::Txn& result, std::int64_t at_ns) {
           flow.oracle.nack(packet, retx, result, at_ns);
         })});
  }

  /// Shows the new commits to the oracles, and sends what the NIC orders.
  void judge() {
    while (judged_ < rig_.commits.size()) {
      const nic::Commit& commit = rig_.commits[judged_++];
      const model::Txn& txn = commit.txn;
      const auto at_ns = static_cast<std::int64_t>(commit.time_ns);
      Flow& flow = flows_.at(txn.lookup.slot);
      if (commit.tag != 0) {
        flow.oracle.settle(at_ns);
        judgements_.at(commit.tag - 1)(txn, at_ns);
      }
      flow.failed |= txn.timer.error != model::ErrorCause::kNone;
      if (txn.timer.resend == model::ResendCause::kNone &&
          txn.timer.error == model::ErrorCause::kNone)
        continue;
      flow.oracle.decide(txn, at_ns);
      const auto packet = static_cast<int>(txn.sack.psn - flow.start);
      after(up_to(300), [this, &flow, packet] { transmit(flow, packet, true); });
    }
  }

  std::mt19937 random_;
  config::Settings settings_;
  ModelRig rig_;
  std::deque<Flow> flows_;
  std::int64_t now_ns_ = 0;
  std::multimap<std::int64_t, std::function<void()>> agenda_;
  std::vector<Judgement> judgements_;  // by the tag of their input
  std::size_t judged_ = 0;
};

}  // namespace

TEST_CASE("Random stories follow the sender's rules", "[nic][random]") {
  constexpr unsigned kStories = 40;
  std::map<std::string, int> seen;
  std::deque<Story> stories;
  for (unsigned seed = 0; seed < kStories; ++seed) stories.emplace_back(seed, seen);
  simulate([&] {
    for (unsigned seed = 0; seed < kStories; ++seed) {
      try {
        stories[seed].play();
      } catch (const std::runtime_error& error) {
        FAIL_CHECK("seed " << seed << ", " << stories[seed].where() << ": " << error.what());
      }
    }
  });
  for (const char* kind : {"ack", "overtaken ack", "cut", "raise", "timeout", "sack", "nack",
                           "lazy timer", "retry limit"}) {
    CAPTURE(kind);
    CHECK(seen[kind] >= 5);
  }
}

}  // namespace uenic::test
