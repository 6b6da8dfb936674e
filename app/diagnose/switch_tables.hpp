#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "app/diagnose/port_sample.hpp"

namespace uenic::app {

/// The tables that SONiC prints of its ports, PFC and queues, from any number of files.
class SwitchTables {
 public:
  /// Whether `text` has a table of titles above a rule of dashes.
  [[nodiscard]] static bool are_in(std::string_view text);

  /// Throws InputError.
  void read(std::string_view text, std::string_view file_name);
  [[nodiscard]] std::vector<PortSample> ports() const;

 private:
  using Cells = std::vector<std::string>;
  using PortName = std::pair<std::string, std::string>;

  void read_row(const std::string& switch_name, const Cells& titles, const Cells& cells);

  /// By port and column, what each kind of table adds up to. A port's own count and its queues'
  /// are of the same packets, so the larger holds.
  std::map<PortName, std::map<Column, std::map<std::string, double>>> sums_;
  std::map<PortName, double> ingress_drops_;
  std::set<PortName> down_;
  std::set<std::tuple<PortName, std::string, std::string>> rows_;  // with the table and the queue
};

}  // namespace uenic::app
