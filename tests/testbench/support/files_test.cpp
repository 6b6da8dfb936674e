#include <sys/resource.h>

#include <catch2/catch.hpp>
#include <csignal>

#include "testbench/support/csv.hpp"
#include "testbench/support/fingerprint.hpp"
#include "testbench/support/output_file.hpp"
#include "testbench/support/own_files.hpp"
#include "testbench/support/result_folder.hpp"
#include "testbench/support/shell_quote.hpp"
#include "tests/support/files.hpp"
#include "tlm/config/input_error.hpp"

namespace uenic::testbench {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

TEST_CASE("An output file takes its name only when it is complete", "[support]") {
  const test::TempDir dir;
  write_whole(dir / "result", "old");
  fs::create_symlink("result", dir / "link");
  const bool commit = GENERATE(false, true);
  {
    OutputFile file(dir / GENERATE("result", "link"));
    file.write("new ");
    file.stream() << 42 << std::flush;
    CHECK(test::read_file(dir / "result.partial") == "new 42");
    CHECK(test::read_file(dir / "result") == "old");
    if (commit) file.commit();
  }
  CHECK(test::read_file(dir / "result") == (commit ? "new 42" : "old"));
  CHECK(fs::is_symlink(dir / "link"));
  CHECK_FALSE(fs::exists(dir / "result.partial"));
}

TEST_CASE("Only a file that uenic wrote, and nobody changed, is replaced or removed", "[support]") {
  const test::TempDir dir;
  const std::string name = GENERATE("result", "a \"b\"\nc");
  const std::string text(200'000, 'a');
  write_whole(dir / name, "first");
  write_whole(dir / name, text);
  const std::string users =
      GENERATE_COPY(as<std::string>(), "mine", std::string(text).replace(100'000, 1, "b"));
  test::write_file(dir / name, users);
  fs::create_symlink(name, dir / "link");

  for (const fs::path& path : {dir / name, dir / "link"}) {
    CHECK_THROWS_WITH(write_whole(path, "new"), Contains("uenic did not write it"));
    CHECK_THROWS_WITH(open_growing_file(path), Contains("uenic did not write it"));
    remove_own_file(path);
  }
  remove_own_files(dir.path());
  CHECK((test::read_file(dir / "link") == users));

  test::write_file(dir / name, text);
  remove_own_file(dir / name);
  CHECK(std::distance(fs::directory_iterator(dir.path()), {}) == 1);  // the link
}

const ResultName kTestResult{"declared.txt"};
const ResultName kTestEnding{"*.declared"};

TEST_CASE("A new run clears away its own files of every declared name", "[support]") {
  const test::TempDir folder;
  for (const char* name : {"declared.txt", "a.declared", "b.declared", "other.txt"})
    write_whole(folder / name, "uenic's");
  test::write_file(folder / "b.declared", "the user's");
  start_results(folder.path(), /*with_report=*/false);
  CHECK_FALSE(fs::exists(folder / "declared.txt"));
  CHECK_FALSE(fs::exists(folder / "a.declared"));
  CHECK(fs::exists(folder / "b.declared"));
  CHECK(fs::exists(folder / "other.txt"));
}

TEST_CASE("A fingerprint is half of SHA-256, of bytes and of a file alike", "[support]") {
  // FIPS 180-2's examples.
  CHECK(fingerprint_of("abc") == "ba7816bf8f01cfea414140de5dae2223");
  const test::TempDir dir;
  test::write_file(dir / "a", std::string(1'000'000, 'a'));
  CHECK(fingerprint_of_file(dir / "a") == "cdc76e5c9914fb9281a1c7e284d73e67");
}

TEST_CASE("Version 1 of a folder's list still tells uenic's files from changed ones", "[support]") {
  const test::TempDir dir;
  test::write_file(dir / kOwnFilesName, "a326620ad3ed7b59 \"result\"\n");
  test::write_file(dir / "result", "format_version = 2\n");
  CHECK_FALSE(is_own_file(dir / "result"));
  test::write_file(dir / "result", "format_version = 1\n");
  CHECK(is_own_file(dir / "result"));
}

TEST_CASE("A quote in a CSV cell is kept, and a formula is written as text", "[support]") {
  CHECK(split_csv(R"(a, "say ""x, y""", b "c" d,"")", "t.csv", {"a"}).at(0).cells ==
        std::vector<std::string>{"a", R"(say "x, y")", R"(b "c" d)"});
  CHECK(csv_line({"=1+1", "<script>", "a \"b\""}) == "'=1+1,<script>,\"a \"\"b\"\"\"\n");
}

TEST_CASE("An output that cannot be written is an input error", "[support]") {
  const test::TempDir dir;
  CHECK_THROWS_WITH(OutputFile(dir / "absent/result"), Contains("create its folder"));
  CHECK_THROWS_WITH(OutputFile(dir.path()), Contains("give the name of a file"));

  // A limit on file size stands in for a full disk, which shows only when the buffer is flushed.
  OutputFile file(dir / "result");
  file.write("more than four bytes");
  rlimit usual{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
  const rlimit tiny{4, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  std::string message;
  setrlimit(RLIMIT_FSIZE, &tiny);
  try {
    file.commit();
  } catch (const InputError& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  CHECK_THAT(message, Contains("result: File too large"));
  CHECK_FALSE(fs::exists(dir / "result"));
}

TEST_CASE("A word is quoted only if the shell would change it", "[support]") {
  CHECK(shell_quote("cc.min_rate=1Gb/s") == "cc.min_rate=1Gb/s");
  CHECK(shell_quote("") == "''");
  CHECK(shell_quote("~/my $file*") == "'~/my $file*'");
  CHECK(shell_quote("it's") == R"('it'\''s')");
}

}  // namespace
}  // namespace uenic::testbench
