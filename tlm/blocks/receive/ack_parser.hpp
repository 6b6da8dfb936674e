#pragma once

#include <optional>

#include "tlm/blocks/inputs.hpp"
#include "tlm/wire/npm.hpp"
#include "tlm/wire/pds.hpp"
#include "uenic/model/csr.hpp"
#include "uenic/model/hardware.hpp"

namespace uenic::model {

/// All that ack_parser makes of a frame.
struct Parsed {
  AckFields fields;
  RequestFields request;
  bool is_npm = false;
  std::optional<wire::NpmReport> report;  ///< with `is_npm`, unless it is malformed
};

struct Parsing {
  const Frame& frame;
  Parsed& parsed;  ///< comes in empty
};

class AckParser {
 public:
  using Payload = Parsing;
  static constexpr unsigned kLatencyCycles = kBlocks[kAckParser].latency_cycles;

  AckParser(const Hardware& /*hardware*/, const Config& config) : config_(config) {}

  void process(Parsing& parsing) const;

 private:
  const Config& config_;
};

/// The header that the fields of an ACK or NACK came from.
wire::Pds pds_of(const AckFields& fields);

}  // namespace uenic::model
