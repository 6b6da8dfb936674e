#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "tlm/wire/npm.hpp"
#include "uenic/model/csr.hpp"
#include "uenic/model/hardware.hpp"
#include "uenic/model/records.hpp"

namespace uenic::model {

/// Lets a switch's report through if it is newer than that switch's last.
class NpmReceiver {
 public:
  /// Nothing goes in for a malformed report, and nothing comes out for an old one.
  using Payload = std::optional<wire::NpmReport>;
  /// To its first record's event, and from one to the next.
  static constexpr unsigned kLatencyCycles = 5;
  static constexpr unsigned kRecordCycles = 4;

  NpmReceiver(const Hardware& /*hardware*/, const Config& /*config*/) {}

  void process(Payload& report);

 private:
  struct Last {
    std::uint32_t switch_id;
    std::uint16_t seq;
  };

  std::array<std::optional<Last>, 64> last_;  // switches that share an entry displace each other
};

Event event_of(const wire::NpmRecord& record, const Config& config);

}  // namespace uenic::model
