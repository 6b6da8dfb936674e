#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace uenic::cpu {

/// The RV32 core cannot start, for its image, its simulator or its debugger's port. The text has
/// the cause and the remedy.
class ImageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct AddressRange {
  std::uint32_t start = 0;
  std::uint32_t bytes = 0;

  bool operator==(const AddressRange&) const = default;
  [[nodiscard]] constexpr bool holds(std::uint32_t address, std::uint32_t count = 1) const {
    return count <= bytes && address - start <= bytes - count;
  }
  [[nodiscard]] constexpr bool overlaps(const AddressRange& other) const {
    return holds(other.start) || other.holds(start);
  }
};

/// An executable that has been found fit for the RV32 core.
struct FirmwareImage {
  struct Segment {
    std::uint32_t address;
    std::vector<std::uint8_t> bytes;
  };
  struct Function {
    std::string name;
    AddressRange range;
  };

  /// Throws ImageError.
  static FirmwareImage load(const std::filesystem::path& path);

  [[nodiscard]] const Function* function_at(std::uint32_t address) const;
  /// As in "0x80000124 (main+0x10)".
  [[nodiscard]] std::string describe(std::uint32_t address) const;

  std::filesystem::path path;
  std::uint32_t entry = 0;
  std::vector<Segment> segments;    ///< the rest of RAM is zero
  std::vector<AddressRange> code;   ///< with the constants: what the firmware may not write
  std::vector<Function> functions;  ///< by address
};

}  // namespace uenic::cpu
