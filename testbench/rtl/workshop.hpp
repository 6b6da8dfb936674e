#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "testbench/rtl/rtl_sources.hpp"

namespace uenic::testbench {

/// Where built variants of the RTL are kept. It exists on return.
std::filesystem::path rtl_cache_folder();

/// A scratch folder in the cache, in which Verilator and the compiler run. It goes with this
/// object. Whatever fails is an InputError.
class Workshop {
 public:
  Workshop();
  ~Workshop();
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  /// Leaves the C++ in obj/, as the class Vuenic_top whatever the top is called, and returns that
  /// class's header. Its errors name the files where their authors have them.
  std::string verilate(const RtlSources& sources, std::string_view options) const;
  /// Runs shell commands in the folder.
  void run(const std::string& script) const;

 private:
  [[nodiscard]] bool succeeds(const std::string& script) const;
  [[nodiscard]] std::string log() const;

  std::filesystem::path folder_;
};

/// Throws InputError if Verilator or the compiler is missing.
void check_toolchain();

/// Stands for the tools and their fixed options in a cache's key.
std::string_view toolchain_name();

}  // namespace uenic::testbench
