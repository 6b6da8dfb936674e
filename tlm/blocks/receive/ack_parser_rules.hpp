#pragma once

#include "tlm/wire/pds.hpp"
#include "uenic/model/inputs.hpp"

namespace uenic::model {

/// `parsed` comes in empty.
void parse(const Frame& frame, const Config& config, Parsed& parsed);

/// The header that the fields of an ACK or NACK came from.
wire::Pds pds_of(const AckFields& fields);

}  // namespace uenic::model
