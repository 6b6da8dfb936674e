#pragma once

#include <vector>

#include "testbench/stress/random_sender.hpp"
#include "tlm/nic/hardware.hpp"

namespace uenic::bench {

/// The remote hosts that open connections to the NIC.
class RandomSenders {
 public:
  RandomSenders(const nic::Hardware& hardware, Random& random);

  /// One of those that send in this weather.
  RandomSender& pick(const Weather& weather, Random& random);
  /// Every receipt of a request.
  void observe(const nic::RequestFields& request, const nic::Receipt& receipt);

 private:
  std::vector<RandomSender> senders_;
};

}  // namespace uenic::bench
