#pragma once

#include <boost/json/object.hpp>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace uenic::app {

/// One bit of a wire. As in Yosys's JSON, numbers start at 2, which leaves 0 and 1 for constants.
using Net = std::uint32_t;
inline constexpr Net kFirstNet = 2;

struct NetlistPort {
  std::string name;
  bool is_output = false;
  std::vector<Net> nets;  ///< the least significant first
};

struct NetlistCell {
  std::string name;
  std::string type;
  std::vector<NetlistPort> ports;

  [[nodiscard]] bool is_ram() const { return type == "$mem_v2"; }
};

/// One module.
struct Netlist {
  std::vector<NetlistPort> ports;
  std::vector<NetlistCell> cells;
  Net end = kFirstNet;         ///< above every net
  std::uint64_t ram_bits = 0;  ///< without tables of constants, which are logic
};

/// The first module of a file from Yosys's write_json. Throws InputError.
[[nodiscard]] boost::json::object read_yosys_module(const std::filesystem::path& path);
[[nodiscard]] Netlist netlist_of(const boost::json::object& module);

/// A name of Yosys's as the manual would write it: `u_nscc.u_delay.x` is `nscc.delay.x`.
[[nodiscard]] std::string plain_name(std::string name);

}  // namespace uenic::app
