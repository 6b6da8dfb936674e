#include "tests/tlm/blocks/rigs.hpp"

namespace uenic::test {

TEST_CASE("A chassis refuses a bad setting, register or slot by name", "[chassis]") {
  using Catch::Contains;
  CHECK_THROWS_WITH(model::Chassis("a", {"hw.window=100"}), Contains("use 64 or 128"));
  CHECK_THROWS_WITH(model::Chassis("b", {"cc.algorithm=rccc"}), Contains("whole NIC"));
  CHECK_THROWS_WITH(model::Chassis("c", {"retransmit.by_firmware=on"}), Contains("whole NIC"));
  Chain chain({"hw.connections=4"});
  CHECK_THROWS_WITH(chain.chassis.open(0, 7, 0), Contains("sc_start"));
  pass_ns(0);
  CHECK_THROWS_WITH(chain.chassis.write({model::reg::kVersion.offset, 0}), Contains("written"));
  CHECK_THROWS_WITH(chain.chassis.open(4, 7, 0), Contains("no slot 4"));
  CHECK_THROWS_WITH(chain.chassis.issue(event_of(model::Send{4})), Contains("no slot 4"));
}

TEST_CASE("A chassis gives a slot to another id only once it is closed", "[chassis]") {
  Chain chain;
  pass_ns(0);
  chain.chassis.open(0, 7, 0);
  CHECK_THROWS_WITH(chain.chassis.open(0, 8, 0), Catch::Contains("id 7 is open in slot 0"));
  chain.chassis.close(7);
  chain.chassis.open(0, 8, 0);
  CHECK_FALSE(chain.chassis.issue({.kind = model::EventKind::kAck, .pdcid = 7}).lookup.found);
  CHECK(chain.chassis.issue({.kind = model::EventKind::kAck, .pdcid = 8}).lookup.found);
}

TEST_CASE("A chassis names a chain that leads back to it", "[chassis]") {
  Chain chain;
  chain.timers.out(chain.chassis);
  CHECK_THROWS_WITH(pass_ns(0), Catch::Contains("while another was in its chain"));
}

}  // namespace uenic::test
