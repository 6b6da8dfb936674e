// The predictor's C functions. examples/dpi_predictor holds them against the RTL.
#include "uenic/predictor.h"

#include <array>
#include <catch2/catch.hpp>

#include "firmware/uenic_regs.h"
#include "testbench/rtl/record_bits.hpp"
#include "uenic/model/records.hpp"

namespace uenic::test {

TEST_CASE("Predictors keep their own state, and a misuse comes back as text", "[predictor]") {
  using Catch::Contains;
  using Text = std::string;
  void* first = nullptr;
  void* second = nullptr;
  CHECK(Text(uenic_predictor_create(16, 100, 256, 512, &first)) ==
        "hw.window: '100' is not a power of two; use 64 or 128");
  std::uint32_t value = 0;
  CHECK_THAT(uenic_predict_read(first, UENIC_WINDOW, &value), Contains("is null"));
  REQUIRE(Text(uenic_predictor_create(16, 64, 256, 512, &first)).empty());
  REQUIRE(Text(uenic_predictor_create(16, 128, 256, 512, &second)).empty());

  std::array<std::uint32_t, UENIC_TXN_WORDS> open{};
  std::array<std::uint32_t, UENIC_TXN_WORDS> closed{};
  REQUIRE(Text(uenic_predict_write(first, 0, UENIC_CONN_START, 1000, open.data())).empty());
  REQUIRE(Text(uenic_predict_write(first, 1, UENIC_CONN_OPEN, 3, open.data())).empty());
  REQUIRE(Text(uenic_predict_send(first, 2, 3, 1000, 1, 0, open.data())).empty());
  REQUIRE(Text(uenic_predict_send(second, 2, 3, 1000, 1, 0, closed.data())).empty());
  CHECK(testbench::unpack<model::Txn>(open).sack.outstanding == 1);
  CHECK(Text(uenic_compare_txn(open.data(), open.data())).empty());
  CHECK(Text(uenic_compare_txn(closed.data(), open.data())) ==
        "sack_bitmap: verdict: RTL unknown_connection, model accepted");
  REQUIRE(Text(uenic_predict_read(second, UENIC_WINDOW, &value)).empty());
  CHECK(value == 128);

  const std::array<std::uint8_t, UENIC_FRAME_HEAD_BYTES> zeros{};
  std::array<std::uint32_t, UENIC_EVENT_WORDS> ack{};
  testbench::pack(model::Event{.kind = model::EventKind::kAck}, ack);
  CHECK_THAT(uenic_predict_write(first, 3, UENIC_WINDOW, 0, open.data()), Contains("no register"));
  CHECK_THAT(uenic_predict_read(first, 0x3FC, &value), Contains("no register"));
  CHECK_THAT(uenic_predict_flush(first, 3, open.data()), Contains("no flush timer"));
  CHECK_THAT(uenic_predict_own_event(first, ack.data(), open.data()), Contains("from an input"));
  CHECK_THAT(uenic_predict_request(first, 3, zeros.data(), 9000, 0, open.data()),
             Contains("no request"));
  void* late = nullptr;
  CHECK_THAT(uenic_predictor_create(16, 64, 256, 512, &late), Contains("before you use any"));
  uenic_predictor_destroy(first);
  uenic_predictor_destroy(second);
}

}  // namespace uenic::test
