#include "testbench/rtl/variants.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>

#include "testbench/support/fingerprint.hpp"
#include "testbench/support/input_error.hpp"
#include "testbench/support/shell_quote.hpp"

namespace uenic::bench {
namespace {

namespace fs = std::filesystem;

std::string read_text(const fs::path& path) {
  if (std::optional<std::string> text = read_bytes(path)) return *std::move(text);
  throw InputError(path.string() +
                   ": cannot be read. Building the RTL needs a folder with all the files of rtl/.");
}

std::string quoted(const fs::path& path) { return shell_quote(path.string()); }

/// The files that uenic.f lists, in its order, as they lie in `folder`.
std::vector<fs::path> source_files(const fs::path& folder) {
  std::vector<fs::path> files;
  std::istringstream list(read_text(folder / "uenic.f"));
  for (std::string name; list >> name;) files.push_back(folder / fs::path(name).filename());
  return files;
}

fs::path cache_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value != nullptr ? value : "");
  };
  if (const fs::path own = variable("UENIC_CACHE"); !own.empty()) return fs::absolute(own);
  if (const fs::path xdg = variable("XDG_CACHE_HOME"); !xdg.empty()) return xdg / "uenic";
  if (const fs::path home = variable("HOME"); !home.empty()) return home / ".cache/uenic";
  throw InputError("there is no home folder to cache the RTL in. Set UENIC_CACHE to a folder.");
}

// The shared object takes Verilator's run-time library from the program, which halves the build.
std::string build_script(const nic::Hardware& hardware, const std::vector<fs::path>& files,
                         bool counts_coverage) {
  std::string names;
  for (const fs::path& file : files) names += ' ' + quoted(file.filename());
  const std::string compile = fmt::format(
      "{0} -std=c++20 -w -fPIC -fvisibility=hidden -DVM_TRACE=1 -DVM_TRACE_FST=1 "
      "-DVM_COVERAGE={2:d} -I. -Iobj "
      "-I{1}/include -I{1}/include/vltstd -c",
      quoted(UENIC_CXX), quoted(UENIC_VERILATOR_ROOT), counts_coverage);
  return fmt::format(
      "set -e\n"
      "{verilator} --cc --trace-fst -Wno-fatal -Wno-lint {options} {purpose} --Mdir obj "
      "--top-module "
      "uenic_top "
      "-GNumConnections={connections} -GWindow={window} -GPoolPackets={pool} -GDataWidth={width} "
      "-GRateStages={stages}"
      "{names}\n"
      "for file in obj/*.cpp; do\n"
      "  case $file in *Slow*|*Trace*|*Syms*) speed=slow;; *) speed=fast;; esac\n"
      "  echo \"#include \\\"$file\\\"\" >> $speed.cpp\n"
      "done\n"
      "{coverage_library}"
      "{{ {compile} -O0 slow.cpp && {compile} -O1 verilated_core.cpp; }} &\n"
      "{compile} -O1 fast.cpp\n"
      "wait $!\n"
      "{cxx} -shared -Wl,-Bsymbolic -o variant.so fast.o slow.o verilated_core.o\n",
      fmt::arg("verilator", quoted(UENIC_VERILATOR)), fmt::arg("options", UENIC_VERILATOR_OPTIONS),
      fmt::arg("purpose", counts_coverage ? "--coverage-line --coverage-toggle" : "--savable"),
      fmt::arg("coverage_library",
               counts_coverage ? "echo '#include <verilated_cov.cpp>' >> slow.cpp\n" : ""),
      fmt::arg("connections", hardware.connections), fmt::arg("window", hardware.window),
      fmt::arg("pool", hardware.pool_packets), fmt::arg("width", hardware.data_width),
      fmt::arg("stages", hardware.rate_stages), fmt::arg("names", names),
      fmt::arg("compile", compile), fmt::arg("cxx", quoted(UENIC_CXX)));
}

/// Everything that a build reads, by its path in the build's folder.
using BuildFiles = std::vector<std::pair<fs::path, std::string>>;

std::string fingerprint(const BuildFiles& files) {
  std::string all = UENIC_VERILATOR_VERSION;
  for (const auto& [name, text] : files)
    all += fmt::format("\n{} {}\n{}", name.string(), text.size(), text);
  return fingerprint_of(all);
}

void build(const BuildFiles& files, const fs::path& library) {
  // A folder of its own, and a rename at the end, so that runs in parallel cannot collide.
  const fs::path folder = fmt::format("{}.{}", library.string(), getpid());
  for (const auto& [name, text] : files) {
    fs::create_directories((folder / name).parent_path());
    std::ofstream(folder / name, std::ios::binary) << text;
  }
  const std::string command =
      fmt::format("cd {} && sh build.sh </dev/null >log 2>&1", quoted(folder));
  if (std::system(command.c_str()) != 0) {
    throw InputError(fmt::format("the RTL did not build. {} has the sources and the log:\n{}",
                                 folder.string(), read_text(folder / "log").substr(0, 2000)));
  }
  fs::rename(folder / "variant.so", library);
  fs::remove_all(folder);
}

}  // namespace

RtlFactory load_rtl(const nic::Hardware& hardware, const fs::path& sources, bool counts_coverage) {
  if (hardware == nic::Hardware{} && sources.empty() && !counts_coverage)
    return &uenic_make_rtl_core;

  const fs::path project = UENIC_SOURCE_DIR;
  const std::vector<fs::path> rtl = source_files(sources.empty() ? project / "rtl" : sources);
  BuildFiles files = {
      {"build.sh", build_script(hardware, rtl, counts_coverage)},
      {"verilated_core.cpp", read_text(project / "testbench/rtl/verilated_core.cpp")},
      {"testbench/rtl/rtl_core.hpp", read_text(project / "testbench/rtl/rtl_core.hpp")}};
  for (const fs::path& file : rtl) files.emplace_back(file.filename(), read_text(file));

  const fs::path library = cache_folder() / (fingerprint(files) + ".so");
  try {
    if (!fs::exists(library)) {
      std::cerr << "uenic: building this variant of the RTL once, into " << cache_folder().string()
                << '\n';
      build(files, library);
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(
        fmt::format("cannot cache the RTL in {}: {}. Set UENIC_CACHE to another folder.",
                    cache_folder().string(), error.code().message()));
  }

  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* factory = handle != nullptr ? dlsym(handle, "uenic_make_rtl_core") : nullptr;
  if (factory == nullptr) {
    throw InputError(
        fmt::format("{}. Delete {} to have it built again.", dlerror(), library.string()));
  }
  return reinterpret_cast<RtlFactory>(factory);
}

}  // namespace uenic::bench
