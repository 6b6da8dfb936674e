#include "tests/tlm/blocks/rigs.hpp"

namespace uenic::test {

TEST_CASE("A chassis refuses a bad setting, register or slot by name", "[chassis]") {
  using Catch::Contains;
  CHECK_THROWS_WITH(model::Chassis("a", {"hw.window=100"}), Contains("use 64 or 128"));
  Chain chain({"hw.connections=4"});
  pass_ns(0);
  CHECK_THROWS_WITH(chain.chassis.write({model::reg::kVersion.offset, 0}), Contains("written"));
  CHECK_THROWS_WITH(chain.chassis.open(4, 7, 0), Contains("no slot 4"));
}

}  // namespace uenic::test
