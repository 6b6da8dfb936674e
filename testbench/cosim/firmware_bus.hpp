#pragma once

#include <cstdint>
#include <vector>

#include "firmware/connections.h"

namespace uenic::testbench {

/// The natively compiled firmware's way to a NIC's registers, and the memory that it works in.
class FirmwareBus {
 public:
  FirmwareBus() = default;
  FirmwareBus(const FirmwareBus&) = delete;
  FirmwareBus& operator=(const FirmwareBus&) = delete;
  virtual ~FirmwareBus() = default;

  virtual std::uint32_t read(std::uint32_t address) = 0;
  virtual void write(std::uint32_t address, std::uint32_t data) = 0;

  [[nodiscard]] const uenic_bus* bus() const { return &bus_; }
  /// The first call reads the size of the look-up tables from the NIC.
  uenic_connections* connections();

 private:
  uenic_bus bus_{this,
                 [](void* self, std::uint32_t address) {
                   return static_cast<FirmwareBus*>(self)->read(address);
                 },
                 [](void* self, std::uint32_t address, std::uint32_t data) {
                   static_cast<FirmwareBus*>(self)->write(address, data);
                 }};
  std::vector<std::uint32_t> entries_;
  uenic_connections connections_{};
};

}  // namespace uenic::testbench
