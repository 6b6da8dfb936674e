#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace uenic::testbench {

class Document;

/// What a scenario calls some of its hosts and flows. Only the results show a name, and each must
/// escape it: it has no control character, but may have any other.
struct Names {
  using ByNumber = std::map<std::uint32_t, std::string>;
  ByNumber hosts;
  ByNumber flows;

  [[nodiscard]] bool empty() const { return hosts.empty() && flows.empty(); }

  /// Empty for one that has no name.
  [[nodiscard]] std::string of_host(std::uint32_t host) const;
  [[nodiscard]] std::string of_flow(std::uint32_t flow) const;

  /// For people: `host3` or `host3 'storage'`, and `flow 0` or `flow 0 'backup'`.
  [[nodiscard]] std::string host_label(std::uint32_t host) const;
  [[nodiscard]] std::string flow_label(std::uint32_t flow) const;
};

/// Those of each [[host]] and [[flow]]. Throws InputError.
[[nodiscard]] Names read_names(const Document& document, std::uint32_t hosts);

}  // namespace uenic::testbench
