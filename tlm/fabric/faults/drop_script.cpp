#include "tlm/fabric/faults/drop_script.hpp"

#include <algorithm>

#include "tlm/fabric/faults/dice.hpp"

namespace uenic::fabric {

DropScript::DropScript(std::span<const ScriptedDrop> drops) {
  for (const ScriptedDrop& drop : drops) {
    entries_.emplace(Key{drop.flow, drop.packet, drop.ack}, Entry{entries_.size(), drop.times});
  }
}

bool DropScript::claims(const wire::Descriptor& frame) {
  const wire::Label& label = frame.label;
  if (!label.is_data) return false;
  bool is_claimed = false;
  const auto [first, end] = entries_.equal_range({label.flow, label.packet, is_reply(frame)});
  for (auto place = first; place != end; ++place) {
    if (label.attempt < place->second.times) is_claimed = place->second.was_used = true;
  }
  return is_claimed;
}

std::vector<std::size_t> DropScript::unused() const {
  std::vector<std::size_t> indices;
  for (const auto& [key, entry] : entries_) {
    if (!entry.was_used) indices.push_back(entry.index);
  }
  std::ranges::sort(indices);
  return indices;
}

}  // namespace uenic::fabric
