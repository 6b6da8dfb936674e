#include <elf.h>

#include <catch2/catch.hpp>
#include <cstring>

#include "tests/support/program.hpp"
#include "tests/tlm/cpu/rig.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::test {
namespace {

std::string refusal_of(const std::filesystem::path& path) {
  try {
    testbench::read_elf_file(path);
  } catch (const InputError& error) {
    CHECK_THAT(error.what(), Catch::Contains(path.string()) && Catch::Contains("; "));
    return error.what();
  }
  return "accepted";
}

TEST_CASE("A file that is no RISC-V image is refused", "[image]") {
  const TempDir folder;
  write_file(folder / "empty", "");
  write_file(folder / "text", "int main(void) {}");
  CHECK_THAT(refusal_of(folder / "none"), Catch::Contains("no such file"));
  CHECK_THAT(refusal_of(folder.path()), Catch::Contains("a folder"));
  CHECK_THAT(refusal_of(folder / "empty"), Catch::Contains("not an ELF file"));
  CHECK_THAT(refusal_of(folder / "text"), Catch::Contains("not an ELF file"));
  CHECK_THAT(refusal_of("/proc/self/exe"), Catch::Contains("another architecture"));
}

TEST_CASE("An image that the core cannot run is refused", "[image]") {
  if (!has_rv32()) return;
  const TempDir folder;
  const auto refusal_with = [&](const std::string& options) {
    return refusal_of(cross_compile(folder, "test.s", ".globl _start; _start: j .\n", options));
  };
  const std::string layout = firmware_layout();
  CHECK(refusal_with(layout) == "accepted");
  CHECK_THAT(refusal_with(layout + " -march=rv64imc -mabi=lp64"), Catch::Contains("64-bit"));
  CHECK_THAT(refusal_with(layout + " -march=rv32imfc -mabi=ilp32f"),
             Catch::Contains("floating-point ABI"));
  CHECK_THAT(refusal_with("-c"), Catch::Contains("not an executable"));
  CHECK_THAT(refusal_with(""), Catch::Contains("segment") && Catch::Contains("outside RAM"));
  CHECK_THAT(refusal_with(layout + " -e 0x80080000"),
             Catch::Contains("entry point at 0x80080000 is outside RAM"));
}

TEST_CASE("An image that is cut short anywhere is refused", "[image]") {
  if (!has_rv32()) return;
  const TempDir folder;
  const std::string whole = read_file(UENIC_BINARY_DIR "/firmware.elf");
  for (const std::size_t bytes : std::vector<std::size_t>{4, 51, 60, 5000, whole.size() - 1}) {
    write_file(folder / "cut.elf", whole.substr(0, bytes));
    CHECK_THAT(refusal_of(folder / "cut.elf"), Catch::Contains("cut short"));
  }
}

TEST_CASE("An image with a table that is not aligned is refused", "[image]") {
  if (!has_rv32()) return;
  const TempDir folder;
  const std::string whole = read_file(UENIC_BINARY_DIR "/firmware.elf");
  const auto word_at = [&whole](std::size_t offset) {
    std::uint32_t word = 0;
    std::memcpy(&word, &whole.at(offset), sizeof word);
    return word;
  };
  std::size_t symbols = word_at(offsetof(Elf32_Ehdr, e_shoff));
  while (word_at(symbols + offsetof(Elf32_Shdr, sh_type)) != SHT_SYMTAB) {
    symbols += sizeof(Elf32_Shdr);
  }
  for (const std::size_t field : {offsetof(Elf32_Ehdr, e_phoff), offsetof(Elf32_Ehdr, e_shoff),
                                  symbols + offsetof(Elf32_Shdr, sh_offset)}) {
    // All that follows the table's start is copied to an odd offset, so nothing else is wrong.
    std::string moved = whole + std::string(5 - whole.size() % 4, '\0');
    const auto offset = static_cast<std::uint32_t>(moved.size());
    moved += whole.substr(word_at(field));
    std::memcpy(&moved[field], &offset, sizeof offset);
    write_file(folder / "moved.elf", moved);
    CHECK_THAT(refusal_of(folder / "moved.elf"), Catch::Contains("damaged"));
  }
}

TEST_CASE("build.sh makes the same bytes from any folder, and takes a policy", "[image]") {
  if (!has_rv32()) return;
  const TempDir folder;
  const std::string build = "cd " + quoted_path(folder.path()) + " && " +
                            quoted_path(source_path("firmware/rv32/build.sh"));
  REQUIRE(run_shell(build + " -o same.elf").status == 0);
  CHECK((read_file(folder / "same.elf") == read_file(UENIC_BINARY_DIR "/firmware.elf")));

  write_file(folder / "my policy.c", read_file(source_path("firmware/examples/gentle_policy.c")));
  REQUIRE(run_shell(build + " --policy 'my policy.c' -o my.elf -O0").status == 0);
  CHECK(refusal_of(folder / "my.elf") == "accepted");
  CHECK(read_file(folder / "my.elf").find("gentle policy") != std::string::npos);

  CHECK(run_shell(build).status == 2);
  CHECK_THAT(run_shell(build + " --policy none.c -o my.elf").err, Catch::Contains("'none.c'"));
}

}  // namespace
}  // namespace uenic::test
