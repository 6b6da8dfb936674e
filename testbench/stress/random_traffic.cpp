#include "testbench/stress/random_traffic.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "firmware/nscc.h"
#include "firmware/uenic_regs.h"
#include "testbench/config/settings.hpp"
#include "testbench/stress/random_frames.hpp"
#include "testbench/stress/random_registers.hpp"
#include "tlm/nic/csr.hpp"
#include "tlm/nic/wrapping_time.hpp"
#include "tlm/wire/packet.hpp"

namespace uenic::bench {
namespace {

constexpr std::size_t kMaxFrameBacklog = 64;
constexpr std::uint32_t kMaxRefusals = 24;
constexpr std::uint32_t kEndlessBytes = 1U << 28;
/// A timer that follows a wild RTT sample would be looked at all through a silence of seconds.
constexpr std::uint32_t kMaxSilentWalks = 2000;
constexpr std::uint32_t kLongestFlushNs = 20'000;
/// After a silence this long, no request is under way and no ACK is held back.
constexpr std::uint64_t kSettledNs = kLongestFlushNs + 10'000;

}  // namespace

RandomTraffic::RandomTraffic(const nic::Hardware& hardware, std::uint32_t period_ps,
                             std::uint64_t seed, Focus focus)
    : hardware_(hardware),
      period_ps_(period_ps),
      focus_(focus),
      random_(seed),
      senders_(hardware, random_),
      connections_(hardware.connections) {}

std::uint32_t RandomTraffic::read(std::uint32_t address) {
  if (address != UENIC_LOOKUP_ROWS) throw std::logic_error("random traffic cannot wait for a read");
  return hardware_.lookup_rows();
}

void RandomTraffic::write(std::uint32_t address, std::uint32_t data) {
  actions_.emplace_back(RegisterWrite{{address, data}});
}

std::vector<Action> RandomTraffic::next(std::uint64_t now_ns, const Backlog& backlog) {
  if (!std::exchange(booted_, true)) {
    boot();
    return std::exchange(actions_, {});
  }
  if (now_ns >= weather_.until_ns) change_weather(now_ns, backlog);

  for (; !packets_.empty() && packets_.begin()->first <= now_ns; packets_.erase(packets_.begin())) {
    answer(packets_.begin()->second, now_ns);
  }
  receive_unasked(now_ns);
  std::size_t frames = backlog.frames;
  for (; !replies_.empty() && replies_.begin()->first <= now_ns; replies_.erase(replies_.begin())) {
    if (frames++ >= kMaxFrameBacklog) {
      ++network_.lost;
      continue;
    }
    actions_.emplace_back(std::move(replies_.begin()->second));
  }
  if (weather_.send_rate != 0 && !weather_.floods && backlog.writes == 0) {
    if (random_.chance(weather_.reconfiguring)) reconfigure();
    if (random_.chance(weather_.meddling)) act_as_firmware();
  }
  if (backlog.sends < 2 && random_.chance(weather_.send_rate)) send(backlog);
  if (backlog.writes == 0 && random_.chance(weather_.oddness / 8)) {
    actions_.emplace_back(RegisterRead{random_address(random_)});
  }
  return std::exchange(actions_, {});
}

void RandomTraffic::change_weather(std::uint64_t now_ns, const Backlog& backlog) {
  // The silence goes on until the new policy is in place.
  if (setting_ack_policy_ && backlog.writes != 0) return;
  const bool settled = weather_.send_rate == 0 && now_ns - weather_since_ns_ >= kSettledNs;
  setting_ack_policy_ = settled && !setting_ack_policy_;
  if (setting_ack_policy_) return redraw_ack_policy();

  const bool flooded = weather_.floods;
  weather_ = draw_weather(random_, focus_, stretches_++, now_ns, hardware_);
  weather_since_ns_ = now_ns;
  walks_ = 0;
  actions_.emplace_back(Stalling{weather_.stalling_percent});
  actions_.emplace_back(Gating{weather_.send_rate == 0 || random_.chance(0.5)});
  if (!flooded && !weather_.floods) return;
  uenic_retransmit_policy policy = random_retransmit_policy();
  if (weather_.floods) policy.timeout_ns = static_cast<std::uint32_t>(weather_.until_ns - now_ns);
  uenic_set_retransmit(bus(), &policy);
}

uenic_ack_policy RandomTraffic::random_ack_policy() {
  return {.every_pkts = random_.one_of({1U, 2U, 4U, 4U, 300U}),
          .flush_ns = random_.one_of({0U, 100U, 500U, kLongestFlushNs}),
          .linger_ns = random_.one_of({0U, 5000U}),
          .on_mark = random_.chance(0.3),
          .mid_stream = random_.chance(0.3),
          .syn_waits = random_.chance(0.3)};
}

void RandomTraffic::redraw_ack_policy() {
  const uenic_ack_policy policy = random_ack_policy();
  uenic_set_ack(bus(), &policy);
}

std::uint64_t RandomTraffic::quiet_until_ns() const {
  std::uint64_t until_ns = weather_.send_rate == 0 ? weather_.until_ns : 0;
  if (!packets_.empty()) until_ns = std::min(until_ns, packets_.begin()->first);
  if (!replies_.empty()) until_ns = std::min(until_ns, replies_.begin()->first);
  return until_ns;
}

uenic_retransmit_policy RandomTraffic::random_retransmit_policy() {
  const bool patient = random_.chance(0.1);  // beyond the end of the backoff table
  return {.timeout_ns = random_.one_of({150U, 400U, 1000U, 2500U, 6000U}) + random_.below(100),
          .backoff_q16 = patient ? 66'000 : random_.one_of({65'536U, 98'304U, 131'072U}),
          .max_retries = patient ? 17 : random_.below(5),
          .fast = random_.chance(0.7),
          .follows_rtt = random_.chance(0.3),
          .by_firmware = random_.chance(0.1),
          .spread = random_.chance(0.3),
          .reorder_min_ns = random_.one_of({0U, 0U, 100U}),
          .reorder_max_ns = random_.one_of({0U, 0U, 200U, 3000U}),
          .probe_ns = random_.one_of({0U, 200U, 900U})};
}

uenic_spray_policy RandomTraffic::random_spray_policy() {
  return {.entropies = random_.one_of({1U, 2U, 8U, 256U}),
          .freeze_ns = random_.one_of({0U, 500U, 1'000'000U}),
          .recycle = random_.chance(0.6)};
}

// Mostly to the scale of this network, and now and then large enough to overflow every sum.
void RandomTraffic::redraw_nscc() {
  const uenic_config config{
      .line_rate_mbps = random_.one_of({400'000U, 2'000'000U}),
      .mtu_bytes = mtu_bytes_,
      .nscc = {.base_rtt_ns = random_.one_of({100U, 400U, 400U, 1500U, 1'000'000U}),
               .target_delay_ns = random_.one_of({1U, 20U, 100U, 300U, 2000U})}};
  uenic_set_nscc(bus(), &config);
  if (!random_.chance(0.1)) return;
  for (const std::uint32_t gain :
       {UENIC_NSCC_MAX_RATE, UENIC_NSCC_ALPHA, UENIC_NSCC_FAIR, UENIC_NSCC_ETA, UENIC_NSCC_FAST}) {
    write(gain, random_.any<std::uint32_t>());
  }
}

void RandomTraffic::redraw_controller() {
  constexpr std::uint32_t kNscc = 1U << UENIC_CC_NSCC_LSB;
  constexpr std::uint32_t kSparing = kNscc | 1U << UENIC_CC_SPARE_LAST_HOP_LSB;
  if (focus_ == Focus::kNscc) return write(UENIC_CC, random_.one_of({kNscc, kSparing}));
  constexpr std::uint32_t kGentle = 3U | 1U << UENIC_CC_LIMIT_STEP_LSB;
  write(UENIC_CC,
        random_.one_of({0U, 1U, 3U, 3U, kGentle, kGentle, kNscc, kNscc, kNscc | 3U, kSparing}));
}

void RandomTraffic::boot() {
  actions_ = register_test(random_, shortest_tick_ns(period_ps_));
  mtu_bytes_ = random_.one_of({256U, 1000U, 4096U});
  const uenic_config config{.udp_port = wire::WireConfig().udp_port,
                            .ip_protocol = wire::WireConfig().ip_protocol,
                            .line_rate_mbps = 400'000,
                            .min_rate_mbps = 1000,
                            .rtt_target_ns = 600,
                            .tick_ns = std::max(random_.one_of({25U, 64U, 100U, 250U, 1000U}),
                                                shortest_tick_ns(period_ps_)),
                            .cc_enable = true,
                            .limit_step = random_.chance(0.5),
                            .rate = {131'072, 4000, 1, 3, 2},
                            .retransmit = random_retransmit_policy(),
                            .own_targets = true,
                            .extension = random_.chance(0.8),
                            .mtu_bytes = mtu_bytes_,
                            .ack = random_ack_policy(),
                            .npm = {wire::WireConfig().npm_port, 42'000, 168'000, 600},
                            .nscc = {.base_rtt_ns = 400, .target_delay_ns = 100},
                            .spray = random_spray_policy(),
                            .header_bytes = random_.one_of({0U, 64U})};
  uenic_boot(bus(), &config);
  const uenic_route own = random_route();
  uenic_set_address(bus(), own.mac, own.ip);
  clock_offset_ns_ = random_.any<std::uint32_t>();
  write(UENIC_CLOCK_OFFSET, clock_offset_ns_);
  constexpr std::uint32_t kSentClasses = UENIC_DSCP_REQUEST_MAX << UENIC_DSCP_REQUEST_LSB |
                                         UENIC_DSCP_CONTROL_MAX << UENIC_DSCP_CONTROL_LSB;
  write(UENIC_DSCP, nic::reg::kDscp.reset ^ (clock_offset_ns_ & kSentClasses));
  if (focus_ == Focus::kNscc) redraw_controller();
}

void RandomTraffic::reconfigure() {
  if (focus_ == Focus::kRates) return load_even_table();
  switch (random_.below(22)) {
    case 0: {
      const uenic_retransmit_policy policy = random_retransmit_policy();
      return uenic_set_retransmit(bus(), &policy);
    }
    case 1:
      return write(UENIC_RTT_TARGET, random_.one_of({1U, 200U, 600U, 5000U}));
    case 2:
      return write(UENIC_LINE_RATE, random_.one_of({25'000U, 400'000U, UENIC_LINE_RATE_MBPS_MAX}));
    case 3:
      return write(UENIC_MIN_RATE, random_.one_of({1U, 1000U, 20'000U}));
    case 4:
    case 9:
      return redraw_controller();
    case 10:
    case 11:
      return redraw_nscc();
    case 12: {
      const uenic_spray_policy policy = random_spray_policy();
      return uenic_set_spray(bus(), &policy);
    }
    case 13:
    case 14:
    case 15:
      actions_.emplace_back(free_write(random_));
      return;
    case 5:
      actions_.emplace_back(refused_write(random_));
      return;
    case 6:
    case 7:
    case 8:
      return act_as_firmware();
    default:
      return load_random_table();
  }
}

// Blindly, since random traffic reads nothing: the queues may be empty, and the packet
// acknowledged.
void RandomTraffic::act_as_firmware() {
  const std::uint16_t slot = pick_slot();
  write(UENIC_IRQ_ENABLE, random_.below(4));
  write(UENIC_IRQ_POP, random_.below(4));
  write(UENIC_CONN_INSPECT, slot);
  write(UENIC_INSPECT_WORD, random_.below(UENIC_INSPECT_WORD_INDEX_MAX + 1));
  write(UENIC_RESEND_PSN, connections_[slot].base_psn + random_.below(4) - 1);
  const std::uint32_t command = random_.chance(0.1) ? UENIC_CONN_FAIL : UENIC_CONN_RESEND;
  for (unsigned left = random_.one_of({1U, 1U, 2U}); left != 0; --left) write(command, slot);
  for (unsigned left = 3; left != 0; --left) {
    actions_.emplace_back(RegisterRead{UENIC_IRQ_STATUS + 4 * random_.below(8)});
  }
}

void RandomTraffic::load_random_table() {
  if (random_.chance(0.02)) {
    const uenic_rate_policy policy{65'536 + random_.below(300'000), random_.below(65'536),
                                   random_.below(4), 1 + random_.below(4), 2};
    return uenic_load_rate_table(bus(), &policy);
  }
  for (unsigned cells = random_.below(12); cells != 0; --cells) {
    const std::uint32_t cell = random_.below(random_.one_of({128U, 512U}));
    write(UENIC_RATE_CELL(cell), random_.any<std::uint32_t>());
  }
  const std::uint32_t ce_edge = random_.below(UENIC_RATE_CE_EDGE_COUNT);
  write(UENIC_RATE_CE_EDGE(ce_edge), random_.below(16));
  const std::uint32_t delta_edge = random_.below(UENIC_RATE_DELTA_EDGE_COUNT);
  write(UENIC_RATE_DELTA_EDGE(delta_edge), random_.below(2000) - 700);
  write(UENIC_RATE_TIMEOUT_CUT, random_.below(34'000));
  write(UENIC_RATE_SWAP, 1);
}

// A rate moves once a round trip, so only short round trips let every cell have its turn.
void RandomTraffic::load_even_table() {
  write(UENIC_CC, 1U << UENIC_CC_ENABLE_LSB);
  write(UENIC_RTT_TARGET, 100);
  for (std::uint32_t edge = 0; edge < UENIC_RATE_CE_EDGE_COUNT; ++edge) {
    write(UENIC_RATE_CE_EDGE(edge), edge * (edge + 1) / 2);
  }
  for (std::uint32_t edge = 0; edge < UENIC_RATE_DELTA_EDGE_COUNT; ++edge) {
    write(UENIC_RATE_DELTA_EDGE(edge), 40 * edge);
  }
  for (unsigned cells = 8; cells != 0; --cells) {
    const std::uint32_t cell = random_.below(UENIC_RATE_CELL_COUNT);
    write(UENIC_RATE_CELL(cell), random_.any<std::uint32_t>());
  }
  write(UENIC_RATE_SWAP, 1);
}

void RandomTraffic::receive_unasked(std::uint64_t now_ns) {
  const auto receive = [&](OwnedFrame frame) {
    if (random_.chance(weather_.oddness)) damage(frame, random_);
    replies_.emplace(now_ns, std::move(frame));
  };
  if (random_.chance(weather_.request_rate)) {
    receive(dressed_frame(senders_.next(weather_, random_), random_));
  }
  if (random_.chance(weather_.stray_rate)) replies_.emplace(now_ns, stray_frame(random_));
  if (random_.chance(weather_.report_rate)) {
    std::array<std::uint16_t, 4> pdcids{};
    for (std::uint16_t& pdcid : pdcids) pdcid = connections_[pick_slot()].pdcid.value_or(0);
    receive(random_report(pdcids, ++report_seq_, random_));
  }
}

std::uint16_t RandomTraffic::pick_slot() {
  return static_cast<std::uint16_t>((weather_.first_slot + random_.below(weather_.slots)) %
                                    hardware_.connections);
}

void RandomTraffic::post(std::uint16_t slot, const Backlog& backlog) {
  bool& has_message = connections_[slot].has_message;
  if (backlog.writes >= 8 || (has_message && !random_.chance(weather_.oddness))) return;
  has_message = true;
  const std::uint32_t packets =
      random_.below(static_cast<std::uint64_t>(2 / weather_.message_start));
  const std::uint32_t rest = random_.one_of({0U, 1U, mtu_bytes_ - 1, random_.below(mtu_bytes_)});
  write(UENIC_POST_SIZE, random_.chance(0.002) ? ~rest : packets * mtu_bytes_ + rest);
  write(UENIC_POST, slot);
}

uenic_route RandomTraffic::random_route() {
  const auto word = [this] { return random_.any<std::uint32_t>(); };
  const auto tag = [&] { return std::uint32_t{wire::kTpidCustomer} << 16 | word() >> 16; };
  return {.mac = random_.any() >> 16,
          .ip = {word(), word(), word(), word()},
          .vlan_tags = {tag(), tag()},
          .vlan_count = random_.below(3),
          .rtt_target_ns = random_.one_of({0U, 100U, 1000U, 30'000U}),
          .entropy = random_.any<std::uint16_t>(),
          .is_v6 = random_.chance(0.5),
          .native = random_.chance(0.3),
          .in_order = random_.chance(0.3)};
}

void RandomTraffic::send(const Backlog& backlog) {
  const std::uint16_t slot = pick_slot();
  Connection& connection = connections_[slot];
  const bool stuck = connection.refusals > kMaxRefusals && weather_.loss < 1;
  // The scheduler's limits keep its connections from taking much of the pool.
  const bool too_modest = weather_.floods && connection.scheduled && slot % 4 != 0;
  if (!connection.opening && backlog.writes < 8 &&
      (!connection.peer || stuck || too_modest || random_.chance(weather_.reconnecting))) {
    return reconnect(slot);
  }
  if (connection.scheduled != random_.chance(weather_.oddness / 4)) return post(slot, backlog);
  nic::Send send{
      .slot = slot, .psn = connection.next_psn, .som = random_.chance(weather_.message_start)};
  if (random_.chance(weather_.oddness + 0.02)) {  // another copy, or a PSN out of turn
    send.psn =
        connection.base_psn + random_.below(connection.next_psn - connection.base_psn + 4ULL) - 2;
    send.retx = random_.chance(0.9);
  } else if (connection.peer && (connection.next_psn - connection.base_psn < hardware_.window ||
                                 random_.chance(0.1))) {
    ++connection.next_psn;
  } else {
    return;
  }
  actions_.emplace_back(send);
}

void RandomTraffic::reconnect(std::uint16_t slot) {
  Connection& connection = connections_[slot];
  if (connection.pdcid && random_.chance(0.5)) {
    uenic_close(connections(), *connection.pdcid);
    pdcids_.erase(*connection.pdcid);
    connection.pdcid.reset();
  }
  while (!connection.pdcid) {
    const auto pdcid = random_.any<std::uint16_t>();
    if (pdcids_.insert(pdcid).second) connection.pdcid = pdcid;
  }
  const wire::Psn near =
      random_.one_of({0U, 0x80000000U, connection.base_psn, random_.any<wire::Psn>()});
  const wire::Psn start = near - random_.below(random_.one_of({8U, 200U}));
  const std::uint16_t pdcid = connection.pdcid.value_or(0);
  const uenic_route route = random_route();
  connection.scheduled = random_.chance(weather_.scheduling);
  connection.opening = connection.scheduled
                           ? uenic_connect(connections(), pdcid, slot, start, &route)
                           : uenic_open(connections(), pdcid, slot, start,
                                        random_.one_of<std::uint16_t>({0, 0, 5, 0xFFFF}));
}

void RandomTraffic::observe(const nic::Txn& txn, std::uint64_t time_ns) {
  if (!txn.lookup.found) return;
  if (txn.ev.kind == nic::EventKind::kWalkEnd && weather_.send_rate == 0 &&
      ++walks_ == kMaxSilentWalks) {
    weather_.until_ns = time_ns;
  }
  Connection& connection = connections_.at(txn.lookup.slot);
  if (txn.sack.verdict != nic::Verdict::kAccepted) {
    if (txn.ev.kind != nic::EventKind::kSend) return;
    connection.next_psn = connection.committed_psn;
    ++connection.refusals;
    return;
  }
  connection.has_message = txn.schedule.has_message && txn.sack.scheduled;
  connection.base_psn = txn.sack.base_psn;
  connection.committed_psn = txn.sack.base_psn + txn.sack.used;
  if (txn.ev.kind == nic::EventKind::kOpen) {
    connection.peer = std::make_shared<RandomPeer>(connection.pdcid.value_or(0), txn.sack.base_psn);
    connection.opening = false;
  }
  if (txn.ev.kind == nic::EventKind::kOpen ||
      wire::psn_later(connection.committed_psn, connection.next_psn)) {
    connection.next_psn = connection.committed_psn;
  }
  if (txn.ev.kind == nic::EventKind::kOpen || txn.sack.fresh) connection.refusals = 0;
  if (txn.ev.kind == nic::EventKind::kClose || txn.timer.failed) connection.peer.reset();
  if (!connection.peer) return;

  connection.peer->assume_received_before(txn.sack.base_psn);
  // Answered, a message of gigabytes would fill a silence and use up the run's events.
  if (weather_.send_rate == 0 && txn.schedule.emits && txn.schedule.bytes_left > kEndlessBytes)
    return;
  const bool reported = txn.ev.kind == nic::EventKind::kSend && !txn.ev.scheduled;
  const bool ordered = txn.timer.resend != nic::ResendCause::kNone && !txn.sack.scheduled;
  if (reported || ordered || txn.schedule.emits) launch(connection, txn, time_ns);
}

unsigned RandomTraffic::copies(double loss) {
  if (random_.chance(loss)) {
    ++network_.lost;
    return 0;
  }
  if (!random_.chance(weather_.duplication)) return 1;
  ++network_.duplicated;
  return 2;
}

void RandomTraffic::launch(Connection& connection, const nic::Txn& txn, std::uint64_t time_ns) {
  const Packet packet{connection.peer, txn.sack.psn,
                      txn.ev.retx || txn.ev.kind != nic::EventKind::kSend,
                      txn.ev.now_ns + clock_offset_ns_, txn.schedule.errand == nic::Errand::kProbe};
  for (unsigned left = copies(weather_.loss); left != 0; --left) {
    const std::uint64_t arrival_ns =
        time_ns + weather_.delay_ns + random_.below(weather_.jitter_ns + 1);
    if (arrival_ns < connection.last_arrival_ns) ++network_.reordered;
    connection.last_arrival_ns = arrival_ns;
    packets_.emplace(arrival_ns, packet);
  }
}

void RandomTraffic::answer(const Packet& packet, std::uint64_t now_ns) {
  wire::Pds pds = packet.peer->answer(packet.psn, packet.retx, packet.timestamp, weather_, random_);
  if (packet.is_probe && pds.is_ack()) {
    pds.flags = wire::kFlagProbe;
    pds.ack_psn_offset =
        static_cast<std::int16_t>((packet.timestamp - clock_offset_ns_) >> nic::kProbeTimeShift);
  }
  if (random_.chance(weather_.oddness / 2)) pds = random_pds(random_);
  for (unsigned left = copies(weather_.reply_loss); left != 0; --left) {
    OwnedFrame frame =
        random_.chance(weather_.dressing) ? dressed_frame(pds, random_) : plain_frame(pds);
    if (random_.chance(weather_.oddness)) damage(frame, random_);
    const std::uint64_t arrival_ns = now_ns + random_.below(weather_.jitter_ns / 2 + 1);
    replies_.emplace(arrival_ns - arrival_ns % weather_.burst_ns + weather_.burst_ns,
                     std::move(frame));
  }
}

}  // namespace uenic::bench
