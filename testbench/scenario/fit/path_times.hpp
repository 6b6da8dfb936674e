#pragma once

#include <cstdint>

#include "tlm/config/settings.hpp"
#include "tlm/fabric/routes.hpp"

// How long a packet and its ACK take from one host to another, with both NICs.
namespace uenic::testbench {

/// The part of a round trip that passes in the two UET NICs.
[[nodiscard]] sim::Picos time_in_nics(const config::Settings& settings);

/// Through empty queues.
[[nodiscard]] sim::Picos unloaded_rtt(const config::Settings& settings,
                                      const fabric::Routes& routes, std::uint32_t src,
                                      std::uint32_t dst,
                                      fabric::Routes::Path path = fabric::Routes::Path::kSlowest);

/// What a packet waits in a NIC's full receive buffer; 0 if the NIC keeps up with its line.
[[nodiscard]] sim::Picos longest_receive_wait(const config::Settings& settings);

/// What `cc.rtt_target = auto` stands for.
[[nodiscard]] std::uint32_t path_target_ns(const config::Settings& settings,
                                           const fabric::Routes& routes, std::uint32_t src,
                                           std::uint32_t dst);

}  // namespace uenic::testbench
