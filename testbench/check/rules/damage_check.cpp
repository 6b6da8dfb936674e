#include "testbench/check/rules/damage_check.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace uenic::testbench {
namespace {

constexpr std::size_t kKeptSoundArrivals = 256;
constexpr std::size_t kKeptDamagedArrivals = 64;

}  // namespace

void DamageCheck::sound(const Sighting& packet) {
  if (sound_.size() == kKeptSoundArrivals) sound_.pop_front();
  sound_.push_back({packet.pds.psn, packet.stream(), packet.frame});
  std::erase(damaged_, sound_.back());
}

void DamageCheck::damaged(const Sighting& packet) {
  const Arrival arrival{packet.pds.psn, packet.stream(), packet.frame};
  if (std::find(sound_.begin(), sound_.end(), arrival) != sound_.end()) return;
  judge_.count(rule::kDamagedAnswered);
  if (damaged_.size() == kKeptDamagedArrivals) damaged_.pop_front();
  damaged_.push_back(arrival);
}

bool DamageCheck::reply(const Sighting& reply) {
  if (damaged_.empty() || reply.pds.probe()) return true;
  const Arrival named{reply.answered_psn(), reply.stream(), 0};
  const auto found = std::find(damaged_.begin(), damaged_.end(), named);
  if (found == damaged_.end()) return true;
  judge_.report(
      reply, rule::kDamagedAnswered,
      fmt::format("answers PSN {}, which arrived damaged in frame {}", named.psn, found->frame));
  return false;
}

}  // namespace uenic::testbench
