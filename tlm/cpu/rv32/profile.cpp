#include "tlm/cpu/rv32/profile.hpp"

#include <algorithm>
#include <tuple>

namespace uenic::cpu {

void Profile::find(std::uint32_t pc) {
  const FirmwareImage::Function* function = image_.function_at(pc);
  current_range_ = function != nullptr ? function->range : AddressRange{};
  current_ = function != nullptr ? static_cast<std::size_t>(function - image_.functions.data())
                                 : image_.functions.size();
}

std::vector<FunctionProfile> Profile::table() const {
  std::vector<FunctionProfile> rows;
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    if (counts_[i] == 0) continue;
    const bool has_name = i < image_.functions.size();
    rows.push_back({has_name ? image_.functions[i].name : "(unknown)", counts_[i]});
  }
  std::ranges::sort(rows, [](const FunctionProfile& a, const FunctionProfile& b) {
    return std::tie(b.instructions, a.name) < std::tie(a.instructions, b.name);
  });
  return rows;
}

}  // namespace uenic::cpu
