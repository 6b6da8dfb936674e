#include "app/synth/netlist.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/json/parse.hpp>

#include "testbench/support/fingerprint.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::app {
namespace {

NetlistPort port_of(std::string_view name, bool is_output, const boost::json::value& bits,
                    Net& end) {
  NetlistPort port{std::string(name), is_output};
  for (const boost::json::value& bit : bits.as_array()) {
    port.nets.push_back(bit.is_string() ? Net{bit.get_string() == "1"} : bit.to_number<Net>());
    end = std::max(end, port.nets.back() + 1);
  }
  return port;
}

std::uint64_t binary_parameter(const boost::json::value& cell, std::string_view name) {
  return std::stoull(std::string(cell.at("parameters").at(name).as_string()), nullptr, 2);
}

}  // namespace

boost::json::object read_yosys_module(const std::filesystem::path& path) {
  try {
    boost::json::value file = boost::json::parse(testbench::read_bytes(path).value_or(""));
    boost::json::object& modules = file.at("modules").as_object();
    if (!modules.empty()) return std::move(modules.begin()->value().as_object());
  } catch (const std::exception&) {  // refused below
  }
  throw InputError(path.string() + " is not a netlist. Delete its folder to have it made again.");
}

Netlist netlist_of(const boost::json::object& module) {
  Netlist netlist;
  for (const auto& [name, port] : module.at("ports").as_object()) {
    netlist.ports.push_back(
        port_of(name, port.at("direction") == "output", port.at("bits"), netlist.end));
  }
  for (const auto& [name, described] : module.at("cells").as_object()) {
    NetlistCell& cell = netlist.cells.emplace_back(
        NetlistCell{std::string(name), std::string(described.at("type").as_string())});
    const boost::json::value* directions = described.as_object().if_contains("port_directions");
    for (const auto& [port, bits] : described.at("connections").as_object()) {
      const bool is_output = directions != nullptr && directions->at(port) == "output";
      cell.ports.push_back(port_of(port, is_output, bits, netlist.end));
    }
    if (cell.is_ram() && binary_parameter(described, "WR_PORTS") != 0) {
      netlist.ram_bits +=
          binary_parameter(described, "SIZE") * binary_parameter(described, "WIDTH");
    }
  }
  return netlist;
}

std::string plain_name(std::string name) {
  boost::replace_all(name, "\\", "");
  boost::replace_all(name, ".u_", ".");
  if (name.starts_with("u_")) name.erase(0, 2);
  return name;
}

}  // namespace uenic::app
