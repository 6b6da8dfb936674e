#include "app/synth/part.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace uenic::app {
namespace {

class PartCutter {
 public:
  PartCutter(const Design& design, Part& part) : design_(design), part_(part) {
    for (const Design::Block& block : design.blocks) {
      (std::ranges::count(part.blocks, block.name) != 0 ? inside_ : outside_).push_back(&block);
    }
  }

  void cut() {
    std::map<const NetlistPort*, std::vector<std::string>> wires;
    // Outputs first, so that an input finds its driver if that is inside.
    for (const bool outputs : {true, false}) {
      for (const Design::Block* block : inside_) {
        for (const NetlistPort& port : block->ports) {
          for (std::size_t bit = 0; port.is_output == outputs && bit < port.nets.size(); ++bit) {
            wires[&port].push_back(outputs ? output_wire(*block, port, bit)
                                           : input_wire(*block, port, bit));
          }
        }
      }
    }
    std::string instances;
    for (const Design::Block* block : inside_) {
      std::vector<std::string> connections;
      for (const NetlistPort& port : block->ports) {
        const std::vector<std::string>& bits = wires[&port];
        connections.push_back(
            fmt::format(".{}({{{}}})", port.name, fmt::join(bits.rbegin(), bits.rend(), ", ")));
      }
      instances += fmt::format("  block_{0} u_{0} (\n    {1});\n", block->name,
                               fmt::join(connections, ",\n    "));
      part_.ram_bits += block->ram_bits;
      part_.cells += block->cells;
    }
    // Each vector has a spare bit, so that none is empty.
    part_.verilog = fmt::format(
        "module part_{} (input [{}:0] in, output [{}:0] out);\n  wire [{}:0] inner;\n{}endmodule\n",
        part_.name, part_.inputs.size(), part_.outputs.size(), inner_bits_, instances);
  }

 private:
  [[nodiscard]] Part::Bit bit_of(const Design::Block& block, const NetlistPort& port,
                                 std::size_t bit) const {
    using enum Part::Bit::Role;
    const Net net = port.nets[bit];
    std::string name = block.name + '.' + port.name;
    if (port.nets.size() > 1) name += fmt::format("[{}]", bit);
    if (port.is_output) return {net, name, design_.is_output[net] ? kTopOutput : kData};
    return {net, name, net == design_.clock ? kClock : net == design_.reset ? kReset : kData};
  }

  std::string output_wire(const Design::Block& block, const NetlistPort& port, std::size_t bit) {
    const Net net = port.nets[bit];
    if (!block.drives[net] || wires_.contains(net)) return fmt::format("inner[{}]", inner_bits_++);
    const auto reads = [net](const Design::Block* other) { return other->reads[net]; };
    if (!design_.is_output[net] && std::ranges::none_of(outside_, reads)) {
      return wires_[net] = fmt::format("inner[{}]", inner_bits_++);
    }
    part_.outputs.push_back(bit_of(block, port, bit));
    return wires_[net] = fmt::format("out[{}]", part_.outputs.size() - 1);
  }

  std::string input_wire(const Design::Block& block, const NetlistPort& port, std::size_t bit) {
    const Net net = port.nets[bit];
    if (net < kFirstNet || !block.reads[net]) return net == 1 ? "1'b1" : "1'b0";
    if (!wires_.contains(net)) {
      wires_[net] = fmt::format("in[{}]", part_.inputs.size());
      part_.inputs.push_back(bit_of(block, port, bit));
    }
    return wires_[net];
  }

  const Design& design_;
  Part& part_;
  std::vector<const Design::Block*> inside_;
  std::vector<const Design::Block*> outside_;
  std::map<Net, std::string> wires_;
  std::size_t inner_bits_ = 0;
};

}  // namespace

Part cut_part(const Design& design, std::span<const std::string> blocks, std::string name) {
  Part part{std::move(name), {blocks.begin(), blocks.end()}};
  PartCutter(design, part).cut();
  return part;
}

}  // namespace uenic::app
