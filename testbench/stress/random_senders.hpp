#pragma once

#include <cstdint>
#include <vector>

#include "testbench/rtl/input_ports.hpp"
#include "testbench/stress/weather.hpp"
#include "tlm/nic/hardware.hpp"

namespace uenic::bench {

/// Remote senders, whose requests land in and around the NIC's receive windows.
class RandomSenders {
 public:
  RandomSenders(const nic::Hardware& hardware, Random& random);

  wire::Packet next(const Weather& weather, Random& random);
  /// Every receipt of a request.
  void observe(const nic::RequestFields& request, const nic::Receipt& receipt);

 private:
  struct Sender {
    wire::Packet shape;
    wire::Psn start_psn = 0;
    wire::Psn expected_psn = 0;  // as of the last receipt
    wire::Psn next_psn = 0;
    std::uint16_t dpdcid = 0;  // 0 until the NIC has named it
    bool in_order = false;
  };

  static void restart(Sender& sender, Random& random);
  wire::Psn pick_psn(Sender& sender, const Weather& weather, Random& random) const;

  std::uint32_t window_pkts_;
  std::vector<Sender> senders_;
};

}  // namespace uenic::bench
