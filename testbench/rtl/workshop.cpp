#include "testbench/rtl/workshop.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <sstream>

#include "testbench/support/fingerprint.hpp"
#include "testbench/support/output_file.hpp"
#include "testbench/support/process.hpp"
#include "testbench/support/shell_quote.hpp"
#include "tlm/config/input_error.hpp"

// Verilator would otherwise take the first of two modules of one name, and refuse a #delay.
#define UENIC_VARIANT_OPTIONS                                                      \
  "--cc --prefix Vuenic_top --relative-includes --no-timing -Wno-fatal -Wno-lint " \
  "-Werror-MODDUP --assert " UENIC_VERILATOR_OPTIONS

namespace uenic::testbench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kShownLogBytes = 2000;

fs::path chosen_cache_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value != nullptr ? value : "");
  };
  if (const fs::path own = variable("UENIC_CACHE"); !own.empty()) return fs::absolute(own);
  if (const fs::path xdg = variable("XDG_CACHE_HOME"); !xdg.empty()) return xdg / "uenic";
  if (const fs::path home = variable("HOME"); !home.empty()) return home / ".cache/uenic";
  throw InputError("there is no home folder to cache the RTL in. Set UENIC_CACHE to a folder.");
}

[[noreturn]] void refuse_cache(const fs::path& folder, const std::string& cause) {
  throw InputError(fmt::format("cannot cache the RTL in {}: {}. Set UENIC_CACHE to another folder.",
                               folder.string(), cause));
}

/// Verilator's errors without its warnings, and with each copy's name traded for its origin.
std::string errors_in(const std::string& log, const RtlSources& sources) {
  const std::vector<SourceFile> files = sources.files();
  std::string errors;
  std::istringstream lines(log);
  bool is_error = true;
  for (std::string line; errors.size() < kShownLogBytes && std::getline(lines, line);) {
    if (line.starts_with('%')) {
      is_error = line.starts_with("%Error") && !line.starts_with("%Error: Exiting due to");
    }
    if (!is_error) continue;
    for (const SourceFile& file : files) {
      const std::size_t at = line.find(' ' + file.name.string() + ':');
      if (at == std::string::npos) continue;
      line.replace(at + 1, file.name.string().size(), file.origin.string());
      break;
    }
    errors += '\n' + line;
  }
  return errors;
}

}  // namespace

fs::path rtl_cache_folder() {
  fs::path folder = chosen_cache_folder();
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) refuse_cache(folder, error.message());
  return folder;
}

void check_toolchain() {
  for (const auto& [program, package] :
       {std::pair{UENIC_VERILATOR, "verilator"}, {UENIC_CXX, "g++"}}) {
    if (std::error_code ignored; fs::exists(program, ignored)) continue;
    throw InputError(
        fmt::format("a variant of the RTL needs {}, which is missing. Install the package {}.",
                    program, package));
  }
}

std::string_view toolchain_name() { return UENIC_VERILATOR_VERSION " " UENIC_VARIANT_OPTIONS; }

Workshop::Workshop() {
  std::string name = rtl_cache_folder() / "build.XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    const std::string cause = std::strerror(errno);
    refuse_cache(rtl_cache_folder(), cause);
  }
  folder_ = name;
}

Workshop::~Workshop() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string Workshop::verilate(const RtlSources& sources, std::string_view options) const {
  sources.write(folder_ / "src");
  if (!succeeds(fmt::format("cd src\n{} {} {} --Mdir ../obj --top-module {} {}\n",
                            shell_quote(UENIC_VERILATOR), UENIC_VARIANT_OPTIONS, options,
                            shell_quote(sources.top), shell_line(sources.arguments())))) {
    throw InputError(
        fmt::format("the RTL did not build. Correct what Verilator {} reports of {}:{}",
                    UENIC_VERILATOR_VERSION, sources.top, errors_in(log(), sources)));
  }
  return read_bytes(folder_ / "obj/Vuenic_top.h").value_or("");
}

void Workshop::run(const std::string& script) const {
  if (succeeds(script)) return;
  throw InputError("the RTL did not build. The C++ compiler reports:\n" +
                   log().substr(0, kShownLogBytes));
}

bool Workshop::succeeds(const std::string& script) const {
  write_whole(folder_ / "step.sh", script);
  const std::string command = fmt::format("cd {} && exec sh -e step.sh </dev/null >log 2>&1",
                                          shell_quote(folder_.string()));
  return run_shell_line(command) == 0;
}

std::string Workshop::log() const { return read_bytes(folder_ / "log").value_or(""); }

}  // namespace uenic::testbench
