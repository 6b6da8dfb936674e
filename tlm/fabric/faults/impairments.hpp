#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tlm/fabric/fabric_config.hpp"
#include "tlm/fabric/faults/drop_script.hpp"
#include "tlm/fabric/observer.hpp"

namespace uenic::fabric {

/// What becomes of a frame at the end of a link.
struct Fate {
  std::optional<LossCause> loss;
  sim::Picos held_ps = 0;
  bool is_duplicated = false;
};

/// All that can go wrong on one link.
class Impairments {
 public:
  /// `place` is a hash of the seed, the link and whatever else tells this set from the others.
  void add(const Faults& faults, std::uint64_t place) { sources_.push_back({faults, place}); }
  void add(const Outage& outage) { outages_.push_back(outage); }
  void add(DropScript& script) { script_ = &script; }

  /// Call it in the order of arrival. A frame that it corrupts is neither held nor duplicated.
  Fate decide(wire::Descriptor& frame, sim::Picos arrival_ps);

 private:
  struct Source {
    Faults faults;
    std::uint64_t place;
    std::uint32_t burst_frames_left = 0;
  };

  std::vector<Source> sources_;
  std::vector<Outage> outages_;
  DropScript* script_ = nullptr;
};

}  // namespace uenic::fabric
