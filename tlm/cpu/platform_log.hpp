#pragma once

#include <cstdint>
#include <string_view>

namespace uenic::cpu {

/// Hears what the firmware of a host prints and does.
class PlatformLog {
 public:
  virtual ~PlatformLog() = default;
  virtual void print(std::uint64_t time_ns, std::uint32_t host, std::string_view line) = 0;
  virtual void trace_access(std::uint64_t time_ns, std::uint32_t host, bool is_write,
                            std::uint32_t address, std::uint32_t data) = 0;
  virtual void trace_interrupt(std::uint64_t time_ns, std::uint32_t host) = 0;
};

}  // namespace uenic::cpu
