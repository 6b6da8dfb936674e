#include "testbench/cosim/firmware_bus.hpp"

#include "firmware/uenic_regs.h"

namespace uenic::testbench {

uenic_connections* FirmwareBus::connections() {
  if (entries_.empty()) {
    const std::uint32_t rows = read(UENIC_LOOKUP_ROWS);
    entries_.resize(4 * std::size_t{rows});
    connections_ = {&bus_, rows, entries_.data()};
  }
  return &connections_;
}

}  // namespace uenic::testbench
