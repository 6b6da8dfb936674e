#include "testbench/scenario/htsim/topo_file.hpp"

#include <fmt/core.h>

#include <array>

#include "testbench/scenario/htsim/word_file.hpp"
#include "testbench/scenario/limits.hpp"
#include "tlm/config/settings.hpp"

namespace uenic::testbench {
namespace {

constexpr SourceKind kTopoSource{"a .topo file", "start from the example in docs/guides/htsim.md",
                                 "check that it is the right file"};

class TopoReader {
 public:
  explicit TopoReader(const std::filesystem::path& path) : file_(path, kTopoSource) {}

  fabric::Topology read(std::vector<std::string>& warnings) {
    file_.read([this](std::uint32_t line, WordFile::Words words) { read_line(line, words); });
    check_header();
    for (std::size_t tier = 0; tier < blocks_.size(); ++tier) check_block(tier);
    fabric::Topology topology = fabric::clos(shape());
    for (std::string& warning : file_.warnings()) warnings.push_back(std::move(warning));
    return topology;
  }

 private:
  enum HeaderKey : std::uint8_t { kNodes, kTiers, kPodsize, kTier };
  static constexpr auto kHeaderKeys =
      std::to_array<std::string_view>({"Nodes", "Tiers", "Podsize", "Tier"});

  enum BlockKey : std::uint8_t {
    kSpeed,
    kLatency,
    kRadixDown,
    kRadixUp,
    kSwitchLatency,
    kOversubscribed,
    kBundle,
    kQueueDown,
    kQueueUp
  };
  static constexpr auto kBlockKeys = std::to_array<std::string_view>(
      {"Downlink_speed_Gbps", "Downlink_Latency_ns", "Radix_Down", "Radix_Up", "Switch_Latency_ns",
       "Oversubscribed", "Bundle", "Queue_Down", "Queue_Up"});

  /// Speeds are in Mb/s and times in picoseconds.
  struct Block {
    Block() { keys[kOversubscribed].value = keys[kBundle].value = 1; }

    std::uint32_t operator[](BlockKey key) const {
      return static_cast<std::uint32_t>(keys[key].value);
    }

    std::uint32_t line = 0;
    std::array<LineValue, kBlockKeys.size()> keys;
  };

  void read_line(std::uint32_t line, WordFile::Words words) {
    const std::size_t header_key = keyword_index(words[0], kHeaderKeys);
    const std::size_t block_key = keyword_index(words[0], kBlockKeys);
    if (header_key == kTier) {
      open_block(line, words);
    } else if (header_key < header_.size()) {
      LineValue& given = header_[header_key];
      given.value = config::parse_within(words[0], given.take(line, words), config::kAsInteger,
                                         header_key == kPodsize ? 1 : 2,
                                         header_key == kTiers ? blocks_.size() : limits::kHosts);
    } else if (block_ == nullptr && block_key < kBlockKeys.size()) {
      throw InputError(fmt::format("{} belongs to a tier; move it below a Tier line", words[0]));
    } else if (block_ == nullptr) {
      file_.warn_of_header_line(line, words[0], kHeaderKeys);
    } else if (block_key < kBlockKeys.size()) {
      read_block_key(static_cast<BlockKey>(block_key), line, words);
    } else {
      refuse_keyword(words[0], kBlockKeys);
    }
  }

  void open_block(std::uint32_t line, WordFile::Words words) {
    const std::uint64_t tier = config::parse_within(words[0], LineValue().take(line, words),
                                                    config::kAsInteger, 0, blocks_.size() - 1);
    block_ = &blocks_[tier];
    if (block_->line != 0) {
      throw InputError(fmt::format("Tier {} is on line {} too; give it once", tier, block_->line));
    }
    block_->line = line;
  }

  void read_block_key(BlockKey key, std::uint32_t line, WordFile::Words words) {
    LineValue& given = block_->keys[key];
    const std::string_view text = given.take(line, words);
    if (key == kSpeed) {
      given.value = parse_scaled(words[0], text, 1000, 1, config::Settings::kMaxRateMbps);
    } else if (key == kLatency || key == kSwitchLatency) {
      given.value = parse_scaled(words[0], text, sim::kNanosecond, 0, limits::kLatencyPs);
    } else if (key == kQueueDown || key == kQueueUp) {
      given.value = config::parse_size_bytes(text, words[0]);
      file_.warn(line, fmt::format("{} has no effect, as in htsim; use --set fabric.buffer=SIZE",
                                   kBlockKeys[key]));
    } else {
      given.value = config::parse_within(words[0], text, config::kAsInteger, 1, limits::kHosts);
    }
  }

  [[nodiscard]] std::size_t top_tier() const { return header_[kTiers].value - 1; }

  void check_header() {
    if (header_[kPodsize].line == 0 && top_tier() == 1) header_[kPodsize] = header_[kNodes];
    for (const HeaderKey key : {kNodes, kTiers, kPodsize}) {
      if (header_[key].line != 0) continue;
      file_.fail(1, fmt::format("there is no {} line; add one above Tier 0", kHeaderKeys[key]));
    }
    const std::uint64_t hosts = header_[kNodes].value;
    const auto [podsize, line] = header_[kPodsize];
    if (top_tier() == 1 && podsize != hosts) {
      file_.fail(line, fmt::format("Podsize is {}, but two tiers are one pod; write Podsize {}",
                                   podsize, hosts));
    }
    if (hosts % podsize != 0) {
      file_.fail(line, fmt::format("Podsize ({}) does not divide Nodes ({}); change one of them",
                                   podsize, hosts));
    }
  }

  void check_block(std::size_t tier) {
    const Block& block = blocks_[tier];
    if (tier > top_tier()) {
      if (block.line == 0) return;
      file_.fail(block.line, "there is no Tier 2 in two tiers; remove it, or write Tiers 3");
    }
    if (block.line == 0) {
      file_.fail(header_[kTiers].line,
                 fmt::format("Tiers is {}, but there is no Tier {}; add it", top_tier() + 1, tier));
    }
    for (const BlockKey key : {kSpeed, kLatency, kRadixDown, kRadixUp}) {
      if (block.keys[key].line != 0 || (key == kRadixUp && tier == top_tier())) continue;
      file_.fail(block.line, fmt::format("Tier {} has no {}; add it", tier, kBlockKeys[key]));
    }
    if (tier == 0 && block[kBundle] != 1) {
      file_.fail(block.keys[kBundle].line, "a host has one cable; write Bundle 1 in Tier 0");
    }
    if (tier != top_tier()) return;
    const auto warn_of = [&](BlockKey key) {
      file_.warn(block.keys[key].line,
                 fmt::format("{} has no effect in the top tier; remove it", kBlockKeys[key]));
    };
    if (block.keys[kRadixUp].line != 0) warn_of(kRadixUp);
    if (block[kOversubscribed] != 1) warn_of(kOversubscribed);
  }

  /// The wiring follows from Podsize, the leaves' Radix_Down, Radix_Up and Bundle.
  fabric::Clos shape() {
    const auto hosts = static_cast<std::uint32_t>(header_[kNodes].value);
    const auto podsize = static_cast<std::uint32_t>(header_[kPodsize].value);
    const std::uint32_t hosts_per_leaf = blocks_[0][kRadixDown];
    if (podsize % hosts_per_leaf != 0) {
      file_.fail(blocks_[0].keys[kRadixDown].line,
                 fmt::format("Radix_Down ({}) does not divide Podsize ({}); change one of them",
                             hosts_per_leaf, podsize));
    }
    fabric::Clos clos{hosts, hosts_per_leaf, podsize / hosts_per_leaf, {tier_of(0, 1)}};
    std::uint64_t below = hosts / hosts_per_leaf;
    check_limit(blocks_[0].keys[kRadixDown], below, limits::kLeaves, "leaves");
    std::uint64_t switches = below;
    std::uint64_t cables = hosts;
    for (std::size_t tier = 1; tier <= top_tier(); ++tier) {
      const LineValue& radix_up = blocks_[tier - 1].keys[kRadixUp];
      const std::uint32_t bundle = blocks_[tier][kBundle];
      if (radix_up.value % bundle != 0) {
        file_.fail(radix_up.line,
                   fmt::format("Radix_Up ({}) is no multiple of Tier {}'s Bundle ({}); change one "
                               "of them",
                               radix_up.value, tier, bundle));
      }
      const auto parents = static_cast<std::uint32_t>(radix_up.value / bundle);
      const std::uint32_t children = tier == 1 ? clos.leaves_per_pod : hosts / podsize;
      const std::uint64_t above = below / children * parents;
      check_limit(radix_up, switches += above, limits::kSwitches, "switches");
      check_limit(radix_up, cables += below * radix_up.value, limits::kCables, "cables");
      check_capacity(tier, below, above, std::uint64_t{children} * bundle);
      clos.tiers.push_back(tier_of(tier, parents));
      below = above;
    }
    return clos;
  }

  [[nodiscard]] fabric::Clos::Tier tier_of(std::size_t tier, std::uint32_t parents) const {
    const Block& block = blocks_[tier];
    return {{block[kSpeed], block.keys[kLatency].value},
            parents,
            block[kBundle],
            block.keys[kSwitchLatency].value};
  }

  void check_limit(const LineValue& cause, std::uint64_t count, std::uint64_t limit,
                   std::string_view things) const {
    if (count <= limit) return;
    file_.fail(cause.line,
               fmt::format("this makes {} {}, and the limit is {}; describe a smaller fabric",
                           count, things, limit));
  }

  /// Between `below` switches of the tier before and `above` of `tier`, each with `ports` down.
  void check_capacity(std::size_t tier, std::uint64_t below, std::uint64_t above,
                      std::uint64_t ports) {
    const Block& lower = blocks_[tier - 1];
    const Block& upper = blocks_[tier];
    const double down_mbps = 1.0 * lower[kRadixDown] * lower[kSpeed];
    const bool balances =
        down_mbps * static_cast<double>(below) ==
        static_cast<double>(above) * upper[kRadixDown] * upper[kSpeed] * lower[kOversubscribed];
    if (upper[kRadixDown] != ports) {
      const std::string message = fmt::format(
          "Radix_Down is {}, but the wiring gives each switch of Tier {} {} cables down",
          upper[kRadixDown], tier, ports);
      // htsim takes a wrong Radix_Down that makes up for a wrong Oversubscribed, and wires as we
      // do.
      const bool htsim_takes_it =
          balances && (tier > 1 || lower[kRadixDown] / lower[kRadixUp] == lower[kOversubscribed]);
      const std::uint32_t line = upper.keys[kRadixDown].line;
      if (htsim_takes_it) return file_.warn(line, message + "; they are all built, as in htsim");
      file_.fail(line, fmt::format("{}; write Radix_Down {}, or change Bundle", message, ports));
    }
    if (balances) return;
    const double up_mbps = 1.0 * lower[kRadixUp] * upper[kSpeed];
    const std::uint32_t line = lower.keys[kOversubscribed].line;
    file_.fail(line != 0 ? line : lower.line,
               fmt::format("Oversubscribed is {}, but a switch of Tier {} has {} Gb/s down and {} "
                           "up; make it their ratio, or change Radix_Up",
                           lower[kOversubscribed], tier - 1, down_mbps / 1000, up_mbps / 1000));
  }

  WordFile file_;
  std::array<LineValue, kTier> header_;
  std::array<Block, 3> blocks_;
  Block* block_ = nullptr;  // the one that is being read
};

}  // namespace

fabric::Topology read_topo_file(const std::filesystem::path& path,
                                std::vector<std::string>& warnings) {
  return TopoReader(path).read(warnings);
}

}  // namespace uenic::testbench
