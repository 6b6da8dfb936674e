#include "app/synth/lut_paths.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "tlm/config/input_error.hpp"

namespace uenic::app {
namespace {

class LutGraph {
 public:
  explicit LutGraph(std::span<const MappedPart> parts) : parts_(parts) {
    std::map<Net, Place> drivers;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      const auto& [part, luts] = parts[index];
      std::vector<Node>& nodes = nodes_.emplace_back(luts.end);
      for (const NetlistCell& cell : luts.cells) {
        for (const NetlistPort& port : cell.ports) {
          if (!port.is_output) continue;
          for (const Net net : port.nets) nodes[net].cell = &cell;
        }
      }
      for (std::size_t bit = 0; bit < part->outputs.size(); ++bit) {
        drivers[part->outputs[bit].net] = {index, port_nets(index, true)[bit]};
      }
    }
    for (std::size_t index = 0; index < parts.size(); ++index) {
      const std::vector<Part::Bit>& inputs = parts[index].part->inputs;
      for (std::size_t bit = 0; bit < inputs.size(); ++bit) {
        Node& node = nodes_[index][port_nets(index, false)[bit]];
        node.input = &inputs[bit];
        if (const auto driver = drivers.find(inputs[bit].net); driver != drivers.end()) {
          node.driver = driver->second;
          read_.insert(driver->first);
        }
      }
    }
  }

  LongestPath longest_into(std::size_t index) {
    std::optional<LongestPath> longest;
    const auto consider = [&](Net net, const auto& name) {
      const Node& end = settle({index, net});
      if (end.start == nullptr || (longest && longest->length >= end.levels)) return;
      const Node& start = *end.start;
      longest = {static_cast<double>(end.levels),
                 start.cell != nullptr ? storage_name(start.cell->name) : start.input->name,
                 name()};
    };
    for (const NetlistCell& cell : parts_[index].luts.cells) {
      for (const NetlistPort& port : cell.ports) {
        if (cell.type == "$lut" || port.is_output) continue;
        for (const Net net : port.nets) consider(net, [&] { return storage_name(cell.name); });
      }
    }
    const std::vector<Part::Bit>& outputs = parts_[index].part->outputs;
    for (std::size_t bit = 0; bit < outputs.size(); ++bit) {
      if (outputs[bit].role == Part::Bit::Role::kTopOutput || !read_.contains(outputs[bit].net)) {
        consider(port_nets(index, true)[bit], [&] { return outputs[bit].name; });
      }
    }
    return longest.value_or(LongestPath());
  }

 private:
  using Place = std::pair<std::size_t, Net>;

  struct Node {
    enum class State : std::uint8_t { kNew, kOpen, kSettled };

    const NetlistCell* cell = nullptr;  // that drives it
    const Part::Bit* input = nullptr;
    std::optional<Place> driver;  // of that input, in another part
    State state = State::kNew;
    unsigned levels = 0;
    const Node* start = nullptr;  // null for a constant
  };

  [[nodiscard]] const std::vector<Net>& port_nets(std::size_t index, bool is_output) const {
    return std::ranges::find(parts_[index].luts.ports, is_output, &NetlistPort::is_output)->nets;
  }

  const Node& settle(Place place) {
    Node& node = nodes_[place.first][place.second];
    if (node.state == Node::State::kSettled) return node;
    if (node.state == Node::State::kOpen) {
      throw InputError(parts_[place.first].part->name +
                       " is on a loop of logic with no register, so no path is the longest. If "
                       "the RTL has none, synthesize its blocks together with --flat.");
    }
    node.state = Node::State::kOpen;
    const auto follow = [&](Place before, unsigned levels) {
      const Node& earlier = settle(before);
      if (earlier.start == nullptr) return;
      if (node.start != nullptr && earlier.levels + levels <= node.levels) return;
      node.levels = earlier.levels + levels;
      node.start = earlier.start;
    };
    if (node.driver) {
      follow(*node.driver, 0);
    } else if (node.cell != nullptr && node.cell->type == "$lut") {
      for (const NetlistPort& port : node.cell->ports) {
        if (port.is_output) continue;
        for (const Net net : port.nets) follow({place.first, net}, 1);
      }
    } else if (node.cell != nullptr || node.input != nullptr) {
      node.start = &node;
    }
    node.state = Node::State::kSettled;
    return node;
  }

  std::span<const MappedPart> parts_;
  std::vector<std::vector<Node>> nodes_;  // by part and net
  std::set<Net> read_;                    // of the design's nets, those between two parts
};

}  // namespace

std::vector<LongestPath> longest_lut_paths(std::span<const MappedPart> parts) {
  LutGraph graph(parts);
  std::vector<LongestPath> paths;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    paths.push_back(graph.longest_into(index));
  }
  return paths;
}

std::string storage_name(const std::string& cell) {
  std::string name = plain_name(cell);
  if (name.ends_with(kRegisterSuffix)) name.resize(name.size() - kRegisterSuffix.size());
  return name;
}

}  // namespace uenic::app
