#include "app/run/delivery_check.hpp"

#include <tlm_utils/simple_initiator_socket.h>

#include <catch2/catch.hpp>

#include "tests/tlm/nic/model_rig.hpp"

namespace uenic::app {
namespace {

constexpr std::uint32_t kMtuBytes = 1000;
constexpr std::uint32_t kWrite = 0;
constexpr std::uint32_t kOrdered = 1;
constexpr std::uint32_t kSend = 2;

/// Stands in for two NICs. Each flow is two messages of 2,500 bytes: packets 0 to 2 and 3 to 5.
class Courier : public sc_core::sc_module {
 public:
  /// What a delivery gets wrong.
  struct Slip {
    std::int64_t address = 0;  ///< as announced and as written
    std::int64_t written_address = 0;
    std::int64_t source = 0;
    std::uint32_t missing_bytes = 0;
    bool flips_last_bit = false;
  };

  Courier(const sc_core::sc_module_name& name, const std::vector<testbench::Flow>& flows)
      : sc_module(name), check("check", flows, kMtuBytes), flows_(flows) {
    socket_.bind(check.memory);
  }

  bool deliver(std::uint32_t flow, std::uint64_t packet) { return deliver(flow, packet, Slip()); }
  bool deliver(std::uint32_t flow, std::uint64_t packet, const Slip& slip) {
    const FlowLayout layout(flow, flows_[flow], kMtuBytes);
    const auto position = static_cast<std::int64_t>(packet / 3 * 2500 + packet % 3 * 1000);
    const std::uint32_t bytes = (packet % 3 == 2 ? 500 : 1000) - slip.missing_bytes;
    std::vector<std::uint8_t> data(bytes);
    access(tlm::TLM_READ_COMMAND, moved(layout.source, position + slip.source), data);
    if (slip.flips_last_bit) data.back() ^= 0x80;
    const std::uint64_t address = moved(layout.destination, position + slip.address);
    const bool is_whole = check.expect({.flow = flow, .packet = packet}, address, bytes);
    access(tlm::TLM_WRITE_COMMAND, moved(address, slip.written_address), data);
    return is_whole;
  }

  DeliveryCheck check;

 private:
  static std::uint64_t moved(std::uint64_t address, std::int64_t by) {
    return address + static_cast<std::uint64_t>(by);
  }

  void access(tlm::tlm_command command, std::uint64_t address, std::vector<std::uint8_t>& data) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(data.data());
    payload.set_data_length(static_cast<unsigned>(data.size()));
    sc_core::sc_time delay;
    socket_->b_transport(payload, delay);
  }

  const std::vector<testbench::Flow>& flows_;
  tlm_utils::simple_initiator_socket<Courier> socket_{"socket"};
};

const std::vector<testbench::Flow> kFlows = {
    {.bytes = 5000, .message_bytes = 2500},
    {.bytes = 5000, .in_order = true, .message_bytes = 2500},
    {.bytes = 5000, .operation = testbench::FlowOperation::kSend, .message_bytes = 2500}};

TEST_CASE("The delivery check passes all that the transport may do", "[run][check]") {
  Courier courier("courier", kFlows);
  test::simulate([&] {
    for (const std::uint64_t packet : {5U, 1U, 2U, 0U})
      CHECK_FALSE(courier.deliver(kWrite, packet));
    courier.check.confirm(kWrite, 1);
    CHECK(courier.check.arrived_packets(kWrite) == 4);
    CHECK_FALSE(courier.deliver(kWrite, 4));
    CHECK(courier.deliver(kWrite, 3));
    courier.check.confirm(kWrite, 2);
    for (std::uint64_t packet = 0; packet < 6; ++packet) {
      CHECK(courier.deliver(kOrdered, packet) == (packet == 5));
      // The two SENDs take each other's buffer.
      courier.deliver(kSend, 5 - packet, {.address = packet < 3 ? -2500 : 2500});
    }
  });
  CHECK(courier.check.first_fault().empty());
  CHECK(courier.check.faults() == 0);
}

TEST_CASE("The delivery check catches each planted fault", "[run][check]") {
  struct Plant {
    std::string fault;
    void (*story)(Courier&);
  };
  const std::vector<Plant> plants = {
      {"packet 1 of flow 0 has a wrong byte at offset 999",
       [](Courier& nic) { nic.deliver(kWrite, 1, {.flips_last_bit = true}); }},
      {"packet 1 of flow 0 has a wrong byte",
       [](Courier& nic) { nic.deliver(kWrite, 1, {.source = -1000}); }},
      {"packet 1 of flow 0 has the wrong length",
       [](Courier& nic) { nic.deliver(kWrite, 1, {.missing_bytes = 1}); }},
      {"packet 1 of flow 0 was put in the wrong place",
       [](Courier& nic) { nic.deliver(kWrite, 1, {.address = 1}); }},
      {"packet 1 of flow 0 was written to memory other than announced",
       [](Courier& nic) { nic.deliver(kWrite, 1, {.written_address = 8}); }},
      {"packet 3 of flow 2 was put in the wrong place",
       [](Courier& nic) {
         nic.deliver(kSend, 1);
         nic.deliver(kSend, 3, {.address = -2500});
       }},
      {"packet 0 of flow 2 was put in the wrong place",  // a buffer that a whole message has filled
       [](Courier& nic) {
         for (const unsigned packet : {3U, 4U, 5U}) nic.deliver(kSend, packet);
         nic.deliver(kSend, 0, {.address = 2500});
       }},
      {"packet 1 of flow 2 was put in the wrong place",  // one message in two buffers
       [](Courier& nic) {
         nic.deliver(kSend, 0);
         nic.deliver(kSend, 1, {.address = 2500});
       }},
      {"packet 0 of flow 0 was delivered twice",
       [](Courier& nic) {
         for (const unsigned packet : {0U, 0U}) nic.deliver(kWrite, packet);
       }},
      {"packet 4 of flow 0 was delivered twice",
       [](Courier& nic) {
         for (const unsigned packet : {4U, 4U}) nic.deliver(kWrite, packet);
       }},
      {"packet 2 of flow 0 was delivered after the whole flow",
       [](Courier& nic) {
         for (const unsigned packet : {0U, 1U, 2U, 3U, 4U, 5U, 2U}) nic.deliver(kWrite, packet);
       }},
      {"packet 2 of flow 1 was delivered out of order",
       [](Courier& nic) {
         for (const unsigned packet : {0U, 2U}) nic.deliver(kOrdered, packet);
       }},
      {"packet 0 of flow 0 has not arrived, yet its message completed",
       [](Courier& nic) { nic.check.confirm(kWrite, 1); }},
      {"packet 1 of flow 0 has not arrived, yet its message completed", [](Courier& nic) {
         for (const unsigned packet : {0U, 2U, 3U}) nic.deliver(kWrite, packet);
         nic.check.confirm(kWrite, 1);
       }}};

  std::vector<std::unique_ptr<Courier>> couriers(plants.size());
  for (auto& courier : couriers) {
    courier = std::make_unique<Courier>(sc_core::sc_gen_unique_name("courier"), kFlows);
  }
  test::simulate([&] {
    for (std::size_t at = 0; at < plants.size(); ++at) {
      plants[at].story(*couriers[at]);
      CHECK_THAT(couriers[at]->check.first_fault(), Catch::StartsWith(plants[at].fault));
    }
  });
}

}  // namespace
}  // namespace uenic::app
