#include "testbench/scenario/traffic/patterns.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "tlm/sim/hash.hpp"

// Where a product is added to, std::fma rounds once, whether or not the compiler would fuse them.
namespace uenic::testbench {
namespace {

class Draws {
 public:
  explicit Draws(std::uint64_t seed) : seed_(seed) {}

  std::size_t below(std::size_t bound) { return next() % bound; }
  double fraction() { return sim::unit_fraction(next()); }

  /// With a mean of 1. Von Neumann's method needs no logarithm, whose last bit differs between
  /// libraries: a falling run that starts at x has an odd length with a chance of exp(-x).
  double exponential() {
    for (int whole = 0;; ++whole) {
      const std::uint64_t first = next();
      bool odd = true;
      for (std::uint64_t last = first, draw = next(); draw < last; last = draw, draw = next()) {
        odd = !odd;
      }
      if (odd) return whole + sim::unit_fraction(first);
    }
  }

 private:
  std::uint64_t next() { return sim::hash_of(seed_, count_++); }

  std::uint64_t seed_;
  std::uint64_t count_ = 0;
};

Flow& add_flow(const Pattern& pattern, std::uint32_t src, std::uint32_t dst,
               std::vector<Flow>& flows) {
  Flow& flow = flows.emplace_back(pattern.model);
  flow.src = src;
  flow.dst = dst;
  return flow;
}

void expand_incast(const Pattern& pattern, std::vector<Flow>& flows) {
  for (const std::uint32_t src : pattern.hosts) add_flow(pattern, src, pattern.model.dst, flows);
}

/// Shuffles until no host is left in its place, which takes three tries at most on average.
void expand_permutation(const Pattern& pattern, std::vector<Flow>& flows) {
  Draws draws(pattern.seed);
  std::vector<std::uint32_t> targets = pattern.hosts;
  while (!std::ranges::equal(targets, pattern.hosts, std::not_equal_to())) {
    for (std::size_t i = targets.size(); i > 1; --i)
      std::swap(targets[i - 1], targets[draws.below(i)]);
  }
  for (std::size_t i = 0; i < targets.size(); ++i)
    add_flow(pattern, pattern.hosts[i], targets[i], flows);
}

/// In each step a host passes on the chunk that it has just received.
void expand_ring_allreduce(const Pattern& pattern, std::vector<Flow>& flows) {
  const std::size_t n = pattern.hosts.size();
  for (std::size_t step = 0; step < 2 * (n - 1); ++step) {
    const std::size_t first = flows.size();
    for (std::size_t i = 0; i < n; ++i) {
      Flow& flow = add_flow(pattern, pattern.hosts[i], pattern.hosts[(i + 1) % n], flows);
      const std::size_t chunk = (i + 2 * n - step) % n;
      flow.bytes = pattern.model.bytes / n + (chunk < pattern.model.bytes % n ? 1 : 0);
      if (step > 0) flow.after = {static_cast<std::uint32_t>(first - n + (i + n - 1) % n)};
    }
  }
}

/// Each host begins with the next one, so that they do not all begin with the same.
void expand_all_to_all(const Pattern& pattern, std::vector<Flow>& flows) {
  const std::size_t n = pattern.hosts.size();
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t ahead = 1; ahead < n; ++ahead) {
      add_flow(pattern, pattern.hosts[i], pattern.hosts[(i + ahead) % n], flows);
    }
  }
}

double mean_bytes(const std::vector<SizePoint>& sizes) {
  double mean = 0;
  SizePoint last{sizes[0].bytes, 0};
  for (const SizePoint& point : sizes) {
    const double middle = static_cast<double>(last.bytes + point.bytes) / 2;
    mean = std::fma(middle, point.probability - last.probability, mean);
    last = point;
  }
  return mean;
}

std::uint64_t size_at(const std::vector<SizePoint>& sizes, double probability) {
  const auto above = std::ranges::upper_bound(sizes, probability, {}, &SizePoint::probability);
  if (above == sizes.begin()) return above->bytes;
  const SizePoint& below = *(above - 1);
  const double share = (probability - below.probability) / (above->probability - below.probability);
  return below.bytes + static_cast<std::uint64_t>(
                           std::llround(share * static_cast<double>(above->bytes - below.bytes)));
}

/// Between one arrival and the next, at any of the hosts.
double mean_gap_ps(const Pattern& pattern) {
  const double total_mbps = pattern.offered_mbps * static_cast<double>(pattern.hosts.size());
  return mean_bytes(pattern.sizes) * 8e6 / total_mbps;
}

void expand_poisson(const Pattern& pattern, std::vector<Flow>& flows) {
  Draws draws(pattern.seed);
  const std::size_t n = pattern.hosts.size();
  const double gap_ps = mean_gap_ps(pattern);
  double time_ps = draws.exponential() * gap_ps;
  while (time_ps < static_cast<double>(pattern.duration_ps)) {
    const std::size_t src = draws.below(n);
    const std::size_t dst = (src + 1 + draws.below(n - 1)) % n;
    Flow& flow = add_flow(pattern, pattern.hosts[src], pattern.hosts[dst], flows);
    flow.bytes = size_at(pattern.sizes, draws.fraction());
    flow.start_ps += static_cast<sim::Picos>(time_ps);
    time_ps = std::fma(draws.exponential(), gap_ps, time_ps);
  }
}

}  // namespace

double expected_flows(const Pattern& pattern) {
  const auto n = static_cast<double>(pattern.hosts.size());
  switch (pattern.kind) {
    case Pattern::Kind::kRingAllreduce:
      return 2 * n * (n - 1);
    case Pattern::Kind::kAllToAll:
      return n * (n - 1);
    case Pattern::Kind::kPoisson:
      return static_cast<double>(pattern.duration_ps) / mean_gap_ps(pattern);
    default:
      return n;
  }
}

void expand(const Pattern& pattern, std::vector<Flow>& flows) {
  switch (pattern.kind) {
    case Pattern::Kind::kIncast:
      return expand_incast(pattern, flows);
    case Pattern::Kind::kPermutation:
      return expand_permutation(pattern, flows);
    case Pattern::Kind::kRingAllreduce:
      return expand_ring_allreduce(pattern, flows);
    case Pattern::Kind::kAllToAll:
      return expand_all_to_all(pattern, flows);
    case Pattern::Kind::kPoisson:
      return expand_poisson(pattern, flows);
  }
}

}  // namespace uenic::testbench
