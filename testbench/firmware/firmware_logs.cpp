#include "testbench/firmware/firmware_logs.hpp"

#include <fmt/format.h>

#include "testbench/cosim/register_name.hpp"
#include "testbench/support/csv.hpp"
#include "testbench/support/result_folder.hpp"

namespace uenic::testbench {
namespace {

const ResultName kConsoleName{"console.log"};
const ResultName kRegistersName{"registers.log"};
const ResultName kProfileName{"profile.csv"};

}  // namespace

std::ostream& FirmwareLogs::open(std::optional<OutputFile>& file, const ResultName& name,
                                 const char* heading) {
  if (!file) file.emplace(folder_ / name).write(heading);
  return file->stream();
}

void FirmwareLogs::print(std::uint64_t time_ns, std::uint32_t host, std::string_view line) {
  open(console_, kConsoleName) << fmt::format("{} host{} {}\n", time_ns, host, line);
}

void FirmwareLogs::trace_access(std::uint64_t time_ns, std::uint32_t host, bool is_write,
                                std::uint32_t address, std::uint32_t data) {
  if (!traces_registers_) return;
  open(registers_, kRegistersName)
      << fmt::format("{} host{} {} {} {:#010x}\n", time_ns, host, is_write ? "write" : "read",
                     register_name(address), data);
}

void FirmwareLogs::trace_interrupt(std::uint64_t time_ns, std::uint32_t host) {
  if (traces_registers_)
    open(registers_, kRegistersName) << fmt::format("{} host{} interrupt\n", time_ns, host);
}

void FirmwareLogs::profile(std::uint32_t host, std::string_view function,
                           std::uint64_t instructions) {
  open(profile_, kProfileName, "host,function,instructions\n")
      << csv_line({fmt::to_string(host), std::string(function), fmt::to_string(instructions)});
}

void FirmwareLogs::commit() {
  for (std::optional<OutputFile>* file : {&console_, &registers_, &profile_}) {
    if (*file) (*file)->commit();
  }
}

}  // namespace uenic::testbench
