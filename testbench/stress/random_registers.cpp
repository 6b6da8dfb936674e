#include "testbench/stress/random_registers.hpp"

#include "tlm/nic/csr.hpp"
#include "tlm/sim/hash.hpp"

namespace uenic::bench {

std::uint32_t random_address(Random& random) {
  const nic::Register& known = nic::reg::kAll[random.below(nic::reg::kAll.size())];
  const std::uint32_t address = known.at(random.below(known.count));
  if (random.chance(0.8)) return address;
  return random.chance(0.5) ? address ^ 1U << random.below(nic::reg::kAddressBits)
                            : random.below(1U << nic::reg::kAddressBits);
}

RegisterWrite refused_write(Random& random) {
  RegisterWrite refused{{random_address(random), random.any<std::uint32_t>()}};
  if (nic::Csr::writable(refused.write.address)) {
    refused.strobes = static_cast<std::uint8_t>(random.below(0xF));
  }
  return refused;
}

RegisterWrite free_write(Random& random) {
  using namespace nic::reg;
  const nic::Register known =
      random.one_of({kRttTarget, kSprayFreeze, kNpmLow, kNpmHigh, kNpmMaxAge, kIrqForce,
                     kConnTarget, kNsccBaseRtt, kNsccTarget, kNsccMaxRate, kNsccAlpha, kNsccFair,
                     kNsccEta, kNsccFast, kRetransmit});
  return {{known.offset, random.any_size() & known.mask}};
}

std::vector<Action> register_test(Random& random, std::uint32_t shortest_tick_ns) {
  std::vector<Action> actions;
  const auto write_all = [&](const auto& value_of) {
    for (const nic::Register& known : nic::reg::kAll) {
      if (known.access != nic::Access::kRw) continue;
      std::uint32_t value = value_of(known);
      if (known.offset == nic::reg::kTick.offset && (value & known.mask) < shortest_tick_ns) {
        value = shortest_tick_ns;
      }
      actions.emplace_back(RegisterWrite{{known.offset, value}});
    }
    for (const nic::Register& known : nic::reg::kAll) {
      actions.emplace_back(RegisterRead{known.offset});
    }
  };
  const std::uint64_t salt = random.any();
  const auto drawn = [salt](const nic::Register& known) {
    return static_cast<std::uint32_t>(sim::hash_of(salt, known.offset));
  };
  write_all(drawn);
  write_all([&](const nic::Register& known) { return ~drawn(known); });
  write_all([](const nic::Register& known) { return known.reset; });
  for (unsigned left = 32; left != 0; --left) actions.emplace_back(refused_write(random));
  return actions;
}

}  // namespace uenic::bench
