#pragma once

#include <string>
#include <string_view>

#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace uenic::test {

/// A folder with designs and a library that are small enough to synthesize by hand, and a cache of
/// its own.
///
/// `luts/`: `first` is the parity of 6 inputs, `second` registers that of its result and 5 more,
/// and `store` has 32 bits for each connection. One more register feeds only a commit port.
/// `gates/`: `source` has two flip-flops, and `sink` registers their NAND.
/// `tiny.lib`: a NAND has 4 um2 and takes 0.1 ns. A flip-flop has 20 um2, takes 0.3 ns from its
/// clock, and needs its input 0.2 ns before.
class TinyDesigns : public TempDir {
 public:
  TinyDesigns();

  /// In this folder.
  [[nodiscard]] Outcome run(const std::string& shell_line) const;
  void write(std::string_view name, std::string_view text) const { write_file(*this / name, text); }
};

}  // namespace uenic::test
