#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "testbench/support/output_file.hpp"
#include "testbench/support/result_folder.hpp"
#include "tlm/cpu/platform_log.hpp"

namespace uenic::testbench {

/// console.log, registers.log and profile.csv, for all hosts together. Each is written only if it
/// has something to say. A failure to write surfaces in commit().
class FirmwareLogs : public cpu::PlatformLog {
 public:
  FirmwareLogs(std::filesystem::path folder, bool traces_registers)
      : folder_(std::move(folder)), traces_registers_(traces_registers) {}

  void print(std::uint64_t time_ns, std::uint32_t host, std::string_view line) override;
  void trace_access(std::uint64_t time_ns, std::uint32_t host, bool is_write, std::uint32_t address,
                    std::uint32_t data) override;
  void trace_interrupt(std::uint64_t time_ns, std::uint32_t host) override;
  void profile(std::uint32_t host, std::string_view function, std::uint64_t instructions);
  void commit();

 private:
  std::ostream& open(std::optional<OutputFile>& file, const ResultName& name,
                     const char* heading = "");

  std::filesystem::path folder_;
  bool traces_registers_;
  std::optional<OutputFile> console_;
  std::optional<OutputFile> registers_;
  std::optional<OutputFile> profile_;
};

}  // namespace uenic::testbench
