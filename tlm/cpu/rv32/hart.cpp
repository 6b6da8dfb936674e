#include "tlm/cpu/rv32/hart.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace uenic::cpu {
namespace {

static_assert(std::endian::native == std::endian::little, "fetch() reads words as the host does");

constexpr std::size_t kFetchSlackBytes = 2;  // a short instruction is fetched as four bytes

// The shared object stays loaded until the process ends.
const SimulatorApi& load_simulator(const std::filesystem::path& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* api = library != nullptr ? dlsym(library, kSimulatorSymbol) : nullptr;
  if (api != nullptr) return *static_cast<const SimulatorApi*>(api);
  throw StartError(fmt::format(
      "the RV32 core's simulator cannot be loaded ({}); install libunicorn-dev and build with "
      "-DUENIC_RV32=ON, or let UENIC_UNICORN name this version's libuenic_unicorn.so",
      dlerror()));
}

}  // namespace

Hart::Hart(const std::filesystem::path& simulator, const FirmwareImage& image, sim::Picos cycle,
           decltype(SimulatorSetup::admits) admits, void* context)
    : cycle_ps(cycle),
      pc(image.entry),
      api_(load_simulator(simulator)),
      ram_(kRam.bytes + kFetchSlackBytes) {
  if (cycle_ps == 0) throw std::invalid_argument("the RV32 core's cycle must be at least 1 ps");
  for (const FirmwareImage::Segment& segment : image.segments) {
    std::ranges::copy(segment.bytes, &ram_[segment.address - kRam.start]);
  }
  const SimulatorSetup setup{ram_.data(), kRam.start, kRam.bytes, admits, context};
  const char* error = "";
  simulator_ = api_.open(&setup, &error);
  if (simulator_ == nullptr) {
    throw StartError(fmt::format("the RV32 core cannot start: {}", error));
  }
}

void Hart::write_ram(std::uint32_t address, std::span<const std::uint8_t> bytes) {
  if (bytes.empty()) return;
  std::ranges::copy(bytes, &ram_[address - kRam.start]);
  api_.reload(simulator_, address, static_cast<std::uint32_t>(bytes.size()));
}

}  // namespace uenic::cpu
