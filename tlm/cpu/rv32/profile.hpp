#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tlm/cpu/rv32/firmware_image.hpp"

namespace uenic::cpu {

struct FunctionProfile {
  std::string name;
  std::uint64_t instructions;  ///< its own and those inlined into it, without those of its callees

  bool operator==(const FunctionProfile&) const = default;
};

/// Counts instructions by the function that holds them.
class Profile {
 public:
  explicit Profile(const FirmwareImage& image)
      : image_(image), counts_(image.functions.size() + 1) {}

  void count(std::uint32_t pc) {
    if (!current_range_.holds(pc)) find(pc);
    ++counts_[current_];
  }

  /// The functions that ran, the busiest first. Code without a symbol is "(unknown)".
  [[nodiscard]] std::vector<FunctionProfile> table() const;

 private:
  void find(std::uint32_t pc);

  const FirmwareImage& image_;
  std::vector<std::uint64_t> counts_;  // the last is for code without a symbol
  std::size_t current_ = 0;
  AddressRange current_range_;
};

}  // namespace uenic::cpu
