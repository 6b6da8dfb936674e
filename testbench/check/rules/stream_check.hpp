#pragma once

#include <cstdint>
#include <optional>

#include "testbench/check/rules/clear_check.hpp"
#include "testbench/check/rules/close_check.hpp"
#include "testbench/check/rules/connection_check.hpp"
#include "testbench/check/rules/response_check.hpp"

namespace uenic::testbench {

/// Gives the frames of one direction of one connection to the rules that apply at the tap.
class StreamCheck {
 public:
  struct Setup {
    Vantage vantage;
    bool sees_all;  ///< no frame is missing from the capture
    std::int64_t close_patience_ns;
    std::uint64_t serial;  ///< from 1, in the order of opening
  };

  /// `first` takes a PSN, and is yet to be given to request(). `forward` is the direction that this
  /// one returns on, if any.
  StreamCheck(const Sighting& first, const Setup& setup, StreamCheck* forward, const Judge& judge);

  /// A packet that takes a PSN. By `heard_ns` its sender had acted on every ACK that had passed.
  void request(const Sighting& packet, std::int64_t heard_ns);
  /// A control packet that takes none.
  void control(const Sighting& packet, std::int64_t heard_ns);
  void reply(const Sighting& reply);
  /// A control packet that travels the other way.
  void counter_control(const Sighting& packet);

  /// Whether `packet`, which travels the other way, is on this connection's return direction.
  [[nodiscard]] bool is_returned_by(const Sighting& packet) const;
  /// Whether it is known to be something other than the return direction of `forward`.
  [[nodiscard]] bool is_apart_from(const StreamCheck& forward) const {
    return forward_serial_ != 0 ? forward_serial_ != forward.setup_.serial
                                : delivery_.start().has_value();
  }
  [[nodiscard]] bool is_older_than(const StreamCheck& other) const {
    return setup_.serial < other.setup_.serial;
  }
  /// Whether the capture shows that no sound copy of this packet has passed.
  [[nodiscard]] bool lacks(const Sighting& packet) const;

  ConnectionCheck& delivery() { return delivery_; }
  [[nodiscard]] const ConnectionCheck& delivery() const { return delivery_; }
  ClearCheck& clears() { return clears_; }

 private:
  void check_return(const Sighting& packet);

  Judge judge_;
  Setup setup_;
  std::uint64_t forward_serial_;
  bool from_start_;
  std::optional<wire::Psn> return_start_;  // until the first packet has been held against it
  std::optional<std::uint16_t> receiver_id_;
  ConnectionCheck delivery_;
  ClearCheck clears_;
  ResponseCheck responses_;
  CloseCheck close_;
};

}  // namespace uenic::testbench
