#include "app/synth/design.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace uenic::app {
namespace {

/// Numbers the nets of the top and of all blocks in one range. Nets that ports join have the lowest
/// of their numbers, so a constant stays one.
class JoinedNets {
 public:
  JoinedNets(const Netlist& top, const std::vector<BlockNetlist>& blocks) {
    Net end = top.end;
    for (const BlockNetlist& block : blocks) {
      offsets_.push_back(end);
      end += block.netlist.end;
    }
    parents_.resize(end);
    std::iota(parents_.begin(), parents_.end(), Net{0});
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      for (const NetlistPort& inner : blocks[block].netlist.ports) {
        const auto outer =
            std::ranges::find(blocks[block].connections, inner.name, &NetlistPort::name);
        if (outer != blocks[block].connections.end()) connect(block, inner, outer->nets);
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return parents_.size(); }
  [[nodiscard]] Net of_top(Net net) const {
    while (parents_[net] != net) net = parents_[net];
    return net;
  }
  [[nodiscard]] Net of_block(std::size_t block, Net net) const {
    return net < kFirstNet ? net : of_top(offsets_[block] + net);
  }

 private:
  /// Where widths differ, the driver is extended with zeros.
  void connect(std::size_t block, const NetlistPort& inner, const std::vector<Net>& outer) {
    const std::size_t width = inner.is_output ? outer.size() : inner.nets.size();
    for (std::size_t bit = 0; bit < width; ++bit) {
      const Net a = bit < inner.nets.size() ? of_block(block, inner.nets[bit]) : 0;
      const Net b = bit < outer.size() ? of_top(outer[bit]) : 0;
      if (std::max(a, b) >= kFirstNet) parents_[std::max(a, b)] = std::min(a, b);
    }
  }

  std::vector<Net> offsets_;
  std::vector<Net> parents_;
};

struct NetSource {
  const NetlistCell* cell = nullptr;
  std::size_t block = 0;
  std::size_t bit = 0;
  std::size_t width = 0;
};

/// Whether bit i of the cell's output depends only on bits i, i + width, ... of this input.
bool is_bitwise(const NetSource& source, const NetlistPort& input) {
  static const std::set<std::string_view> kTypes = {"$dff", "$adff", "$mux", "$pmux",
                                                    "$and", "$or",   "$xor", "$not"};
  return (input.name == "A" || input.name == "B" || input.name == "D") &&
         input.nets.size() % source.width == 0 && kTypes.contains(source.cell->type);
}

void mark_reads(const JoinedNets& nets, const std::vector<NetSource>& sources, Design& design) {
  std::vector<bool> is_reached = design.is_output;
  std::vector<Net> pending;
  for (Net net = 0; net < nets.size(); ++net) {
    if (is_reached[net]) pending.push_back(net);
  }
  std::set<const NetlistPort*> read_whole;
  while (!pending.empty()) {
    const NetSource& source = sources[pending.back()];
    pending.pop_back();
    if (source.cell == nullptr) continue;
    for (const NetlistPort& port : source.cell->ports) {
      const bool by_bit = is_bitwise(source, port);
      if (port.is_output || (!by_bit && !read_whole.insert(&port).second)) continue;
      for (std::size_t bit = by_bit ? source.bit : 0; bit < port.nets.size();
           bit += by_bit ? source.width : 1) {
        const Net net = nets.of_block(source.block, port.nets[bit]);
        design.blocks[source.block].reads[net] = true;
        if (!is_reached[net]) pending.push_back(net);
        is_reached[net] = true;
      }
    }
  }
}

}  // namespace

Design link_design(const Netlist& top, const std::vector<BlockNetlist>& blocks) {
  const JoinedNets nets(top, blocks);
  const std::vector<bool> none(nets.size());
  Design design{.is_output = none};
  std::vector<NetSource> sources(nets.size());
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    const Netlist& netlist = blocks[index].netlist;
    Design::Block& block = design.blocks.emplace_back(Design::Block{
        blocks[index].name, netlist.ports, none, none, netlist.ram_bits, netlist.cells.size()});
    for (NetlistPort& port : block.ports) {
      for (Net& net : port.nets) net = nets.of_block(index, net);
    }
    for (const NetlistCell& cell : netlist.cells) {
      for (const NetlistPort& port : cell.ports) {
        for (std::size_t bit = 0; port.is_output && bit < port.nets.size(); ++bit) {
          const Net net = nets.of_block(index, port.nets[bit]);
          sources[net] = {&cell, index, bit, port.nets.size()};
          block.drives[net] = true;
        }
      }
    }
  }
  for (const NetlistPort& port : top.ports) {
    if (port.name == "clk_i") design.clock = nets.of_top(port.nets.front());
    if (port.name == "rst_ni") design.reset = nets.of_top(port.nets.front());
    if (!port.is_output || port.name.starts_with("commit_")) continue;
    for (const Net net : port.nets) design.is_output[nets.of_top(net)] = true;
  }
  mark_reads(nets, sources, design);
  return design;
}

}  // namespace uenic::app
