#include <fmt/core.h>
#include <catch2/catch.hpp>

#include "tests/support/scenario_text.hpp"

namespace uenic::testbench {
namespace {

struct Mistake {
  const char* text;
  int line;  // within `text`
  const char* message;
};

std::string refusal_of(const std::string& text, const std::vector<std::string>& assignments = {}) {
  try {
    test::read_text(text, assignments);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

void check_mistakes(const std::string& before, const std::string& after,
                    std::initializer_list<Mistake> mistakes) {
  for (const Mistake& mistake : mistakes) {
    CAPTURE(mistake.text);
    const auto line = std::count(before.begin(), before.end(), '\n') + mistake.line;
    CHECK_THAT(refusal_of(fmt::format("{}{}\n{}", before, mistake.text, after)),
               Catch::Contains(fmt::format("/s.toml:{}: ", line)) &&
                   Catch::Contains(mistake.message) && Catch::Contains("; "));
  }
}

// clang-format off
TEST_CASE("A scenario needs a version, hosts and a flow", "[scenario][error]") {
  check_mistakes("", "", {
      {"# only a comment", 1, "format_version is missing"},
      {"novelty = 1\nformat_version = 2", 2, "use a newer uenic"},
      {"format_version = 0", 1, "use 1"},
      {"format_version = 1\n[topology]\nkind = 'star'", 2, "topology.hosts is missing"},
      {"format_version = 1\ntopology.hosts = 1", 2, "use 2 to 65536"},
      {"format_version = 1\ntopology.hosts = 2", 1, "has no flow"},
      {"format_version = 1\n[topology]\nhosts = 2\nseed = 3", 4, "move it above the first table"},
      {"format_version = 1\n[[topology]]\nhosts = 2", 2, "in single brackets"},
      {"format_version = 1\ntopology.hosts = 2\n[flow]\nsrc = 1", 3, "[[flow]], in double"},
  });
}

TEST_CASE("Slips in TOML get a remedy", "[scenario][error]") {
  check_mistakes(test::kFourHosts + "[[flow]]\n", "", {
      {"size = 2MB", 1, "write size = \"2MB\""},
      {"size = 2.5 MB  # large", 1, "write size = \"2.5 MB\""},
      {"operation = read", 1, "write operation = \"read\""},
      {"size = \u201C2MB\u201D", 1, "curly quotes"},
      {"src = 1\nstart = \"2\xB5s\"", 2, "save the file as UTF-8"},
      {"size = \"2MB", 1, "has no closing quote"},
      {"size = 2,000", 1, "has a comma"},
      {"src: 1", 1, "'src: 1' is not TOML"},
      {"src = 1\nsrc = 2", 2, "give it once"},
      {"[flow]", 1, "in double brackets"},
      {"[nic]\nmtu = 1024\n[[nic]]", 3, "in one that has no host"},
      {"[[nic]]\nhost = 1\n[nic]", 3, "in one that has no host"},
  });
}

TEST_CASE("A bad setting is refused at its line", "[scenario][error]") {
  check_mistakes(test::kFourHosts, test::kOneFlow, {
      {"sead = 1", 1, "did you mean seed?"},
      {"mtu = 1024", 1, "did you mean nic.mtu?"},
      {"[fabric]\nloss = 0", 2, "did you mean fabric.loss_rate?"},
      {"[fabric.links]", 1, "unknown key 'fabric.links'"},
      {"[fabric]\nmtu = 1024", 2, "did you mean nic.mtu?"},
      {"[fabrik]", 1, "did you mean [fabric]?"},
      {"[[flows]]", 1, "did you mean [[flow]]?"},
      {"fabric = 1", 1, "write [fabric]"},
      {"seed = [1]", 1, "seed is a list"},
      {"seed.x = 1", 1, "seed is a table"},
      {"seed = -1", 1, "is negative"},
      {"until = 12:00:00", 1, "'12:00:00'"},
      {"until = '3601s'", 1, "to 3600s"},
      {"fabric.loss_rate = 2", 1, "is out of range"},
      {"fabric.loss_rate = nan", 1, "is not a number"},
      {"fabric.ecn = 'maybe'", 1, "write true or false"},
      {"fabric.ecn = true\n'fabric.ecn' = false", 2, "is set twice"},
      {"fabric.pfc = true\nfabric.trim = true", 2, "both pauses and trims"},
      {"fabric.xoff = '1KB'\nfabric.xon = '2KB'", 2, "is above fabric.xoff"},
      {"fabric.pfc_priorities = '3,8'", 1, "use numbers from 0 to 7"},
      {"transport = 'roce'\ncc.algorithm = 'nscc'", 2, "use dcqcn or none"},
      {"transport = 'roce'\nfabric.npm = true", 2, "does not go with transport = roce"},
      {"transport = 'roce'\nfabric.trim = true", 2, "does not go with transport = roce"},
      {"transport = 'roce'\nfabric.load_balancing = 'reps'", 2, "use ecmp or spray"},
      {"transport = 'uet'\ncc.algorithm = 'dcqcn'", 2, "use transport = roce"},
      {"roce.retry_count = 8", 1, "use 0 to 7"},
      {"topology.file = ''", 1, "name a .topo file"},
      {"preset = 'standard'\ntransport = 'roce'", 2, "uses RoCEv2"},
      {"nic.mtu = '16KiB'", 1, "use 16383 or less"},
      {"cc.min_rate = '1Gbps'\nnic.line_rate = '10Mbps'", 2, "cc.min_rate (1Gbps) is above"},
      {"fabric.buffer = 4201", 1, "raise it to 4202"},
      {"fabric.ecn_min = '2KB'\nfabric.ecn_max = '1KB'", 2, "is above fabric.ecn_max"},
      {"topology.kind = 'torus'", 1, "use star, leaf_spine, fat_tree or ring"},
      {"topology.slow_spines = 1", 1, "does not apply to a star"},
      {"topology.spines = 2", 1, "does not apply to a star"},
      {"topology.uplink_rate = '1G'", 1, "does not apply to a star"},
      {"topology.radix = 4\ntopology.kind = 'leaf_spine'", 1, "does not apply to a leaf_spine"},
      {"topology.radix = 5\ntopology.kind = 'fat_tree'", 1, "is odd"},
  });
}

TEST_CASE("A bad flow, drop, link or NIC is refused at its line", "[scenario][error]") {
  check_mistakes(test::kFourHosts + test::kOneFlow, "", {
      {"Start = 0", 1, "did you mean start?"},
      {"seed = 3", 1, "a setting goes above the first table"},
      {"start = '1 parsec'", 1, "has an unknown unit"},
      {"message_size = 0", 1, "use 1 to 4294967295"},
      {"operation = 'put'", 1, "use write, send or read"},
      {"after = [0]", 1, "is not an earlier flow"},
      {"[[flow]]\nsrc = 1\ndst = 0", 1, "has no size"},
      {"[[flow]]\nsrc = 4", 2, "use 0 to 3"},
      {"[[flow]]\nsrc = 1.5", 2, "is not a host"},
      {"[[flow]]\nsrc = [1, 2]", 2, "src is a list"},
      {"[[flow]]\nsize = '1001TB'", 2, "to 1PB"},
      {"[[flow]]\nsrc = 1\ndst = 'host1'\nsize = 1", 3, "are both host 1"},
      {"[[drop]]\nflow = 1\npacket = 0", 2, "there is no flow 1"},
      {"[[drop]]\nflow = 0", 1, "has no packet"},
      {"[[drop]]\nflow = 0\npacket = 0\n[[drop]]\nflow = 0\npacket = 0", 6, "raise its times"},
      {"[[link]]\nhost = 1", 1, "changes nothing"},
      {"[[link]]\nhost = 1\nto = 'switch0'", 2, "names its cable twice"},
      {"[[link]]\nfrom = 'host1'\nto = 'host2'", 3, "such as switch0"},
      {"[[link]]\nfrom = 'swich0'", 2, "did you mean switch0?"},
      {"[[link]]\nfrom = 'switch0'", 1, "such as to = \"host0\""},
      {"[[link]]\nhost = 1\nlatency = 5\nboth_ways = false", 3, "for both directions"},
      {"[[link]]\nhost = 1\nrate = '1G'\n[[link]]\nhost = 1\nrate = '2G'", 6, "keep one"},
      {"[[link]]\nhost = 1\nup = 5", 1, "has no down"},
      {"[[link]]\nhost = 1\ndown = 5\nup = 5", 4, "is not after down"},
      {"[[link]]\nhost = 1\nloss_rate = 1\n[[link]]\nhost = 1\nburst_rate = 1", 4, "merge"},
      {"[nic]\nhost = 1", 1, "[[nic]], in double"},
      {"[[nic]]\nengine = 'rtl'", 1, "has no host"},
      {"[[nic]]\nhost = 1\nengine = 'fpga'", 3, "use tlm, rtl or cosim"},
      {"[[nic]]\nhost = 1\nmtu = 1024", 3, "is the same for all NICs"},
      {"[[nic]]\nhost = 1\nengine = 'rtl'\n[[nic]]\nhost = 1\nengine = 'tlm'", 5, "keep one"},
  });
}

TEST_CASE("A bad name is refused at its line", "[scenario][error][names]") {
  const std::string too_long = "name = '" + std::string(65, 'x') + "'";
  for (const std::string& table : {test::kOneFlow, test::kOneFlow + "[[host]]\nhost = 1\n"}) {
    check_mistakes(test::kFourHosts + table, "", {
        {"name = ''", 1, "name is empty"},
        {"name = '  '", 1, "name is empty"},
        {"name = ['a']", 1, "name is a list"},
        {R"(name = "a\n")", 1, "control character U+000A"},
        {R"(name = "\u001b[2J")", 1, "control character U+001B"},
        {R"(name = "a\u0000b")", 1, "control character U+0000"},
        {R"(name = "\u009b2J")", 1, "control character U+009B"},
        {too_long.c_str(), 1, "has 65 characters; use at most 64"},
    });
  }
  check_mistakes(test::kFourHosts + test::kOneFlow + "name = 'a'\n", "", {
      {"[[flow]]\nsrc = 1\ndst = 0\nsize = 1\nname = 'a '", 5, "'a' is on line 7 too"},
      {"[[host]]\nhost = 0\nname = 'b'\n[[host]]\nhost = 1\nname = 'b'", 6, "is on line 10 too"},
      {"[[host]]\nhost = 0\nname = 'b'\n[[host]]\nhost = 0\nname = 'c'", 5, "keep one"},
      {"[[host]]\nname = 'b'", 1, "has no host"},
      {"[[host]]\nhost = 1", 1, "has no name"},
      {"[[host]]\nhost = 4\nname = 'b'", 2, "use 0 to 3"},
  });
}

TEST_CASE("A name's limit counts characters, and a host may share a flow's", "[scenario][names]") {
  std::string name;
  for (int i = 0; i < 64; ++i) name += "\u00E9";
  const Names names = test::read_text(fmt::format("{0}{1}{1}name = '{2}'\n"
      "[[host]]\nhost = 'host3'\nname = '{2}'", test::kFourHosts, test::kOneFlow, name)).names;
  CHECK(names.flows == Names::ByNumber{{1, name}});
  CHECK(names.hosts == Names::ByNumber{{3, name}});
}

TEST_CASE("A bad generator is refused at its line", "[generator][error]") {
  check_mistakes(test::kFourHosts + "[[generator]]\nsize = 1\n", "", {
      {"", -1, "has no kind"},
      {"kind = 'permutation'\ndst = 1", 2, "does not apply to permutation"},
      {"kind = 'incast'\nload = 1", 2, "does not apply to incast"},
      {"kind = 'incast'\nsenders = 4", 2, "more than the 3 hosts"},
      {"kind = 'incast'\nsenders = [1, 0]", 2, "both a sender and dst"},
      {"kind = 'incast'\nsenders = []", 2, "is not a list of hosts"},
      {"kind = 'all_to_all'\nhosts = 3", 2, "is not a list of hosts"},
      {"kind = 'all_to_all'\nhosts = [1,\n'host1']", 3, "is there twice"},
      {"kind = 'permutation'\nhosts = [1]", 2, "list two or more"},
  });
  check_mistakes(test::kFourHosts + "[[generator]]\nkind = 'poisson'\nduration = '1s'\n", "", {
      {"size = 1\nload = 50", 2, "is out of range"},
      {"size = 1\nload = 0", 2, "starts no flow"},
      {"size = 1\nload = 1", -2, "the limit is 4000000"},
      {"size = '1PB'\nload = 1e-9", 0, "no flow arrives"},
      {"size = 0\nload = 1", 1, "give a size above 0"},
      {"sizes = [[0, 1], [5, 1]]\nload = 1", 1, "give a size above 0"},
      {"size = 1\nsizes = [[1, 1]]\nload = 1", 1, "keep one"},
      {"sizes = [1, 1]\nload = 1", 1, "must hold pairs"},
      {"sizes = [[1, 0.5]]\nload = 1", 1, "does not reach"},
      {"sizes = [[2, 0.5],\n[1, 1]]\nload = 1", 2, "in rising order"},
      {"sizes = [[1, 0.6],\n[2, 0.4]]\nload = 1", 2, "in rising order"},
  });
}

TEST_CASE("What is too large is refused before it is made", "[scenario][error]") {
  check_mistakes("format_version = 1\ntopology.hosts = 65536\n", "", {
      {"[[generator]]\nkind = 'all_to_all'\nsize = 1", 1, "4294901760 flows"},
      {"[[generator]]\nkind = 'ring_allreduce'\nsize = 1", 1, "8589803520 flows"},
      {"topology.kind = 'leaf_spine'\ntopology.spines = 65536", 2, "16842752 cables"},
      {"topology.kind = 'leaf_spine'\ntopology.hosts_per_leaf = 1", 2, "65536 leaves"},
      {"topology.kind = 'fat_tree'\ntopology.radix = 62", 2, "raise topology.radix to 64"},
  });
}
// clang-format on

TEST_CASE("A bad --set is named in place of a line", "[scenario][error]") {
  const auto [assignment, message] = GENERATE(table<std::string, std::string>({
      {"seed", "write KEY=VALUE"},
      {"topology.host=3", "did you mean topology.hosts?"},
      {"topology.radix=4", "does not apply"},
      {"flow.size=1MB", "in a [[flow]] table"},
      {"nic.mtu=8KiB", "cannot hold one frame"},
      {"nic.mtu=1MB", "use 16383 or less"},
  }));
  CHECK_THAT(refusal_of(test::kFourHosts + "fabric.buffer = 5000\n" + test::kOneFlow, {assignment}),
             Catch::StartsWith("--set " + assignment + ": ") && Catch::Contains(message));
}

TEST_CASE("A file that holds no scenario text is refused by its name", "[scenario][error]") {
  using Catch::Contains;
  using namespace std::string_literals;
  CHECK_THAT(refusal_of(" \n"), Contains("s.toml: the file is empty"));
  CHECK_THAT(refusal_of("\xD4\xC3\xB2\xA1\2\0\4\0"s), Contains("s.toml: the file is binary"));
  CHECK_THAT(refusal_of("\xFF\xFE \0"s), Contains("s.toml: the file is empty"));

  const test::TempDir dir;
  CHECK_THROWS_WITH(read_scenario(dir.path(), {}, {}), Contains("is a folder"));
  CHECK_THROWS_WITH(read_scenario(dir / "s.toml", {}, {}), Contains("s.toml: No such file"));
  test::write_file(dir / "s.toml", "");
  std::filesystem::resize_file(dir / "s.toml", 64'000'001);
  CHECK_THROWS_WITH(read_scenario(dir / "s.toml", {}, {}), Contains("larger than 64MB"));
}

}  // namespace
}  // namespace uenic::testbench
