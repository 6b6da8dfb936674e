#pragma once

#include "tlm/nic/csr.hpp"
#include "tlm/nic/inputs.hpp"
#include "tlm/wire/pds.hpp"

namespace uenic::nic {

/// A verdict on any frame, and the fields of an ACK or NACK.
AckFields parse_ack(const Frame& frame, const Config& config);

/// The header that the fields of an ACK or NACK came from.
wire::Pds pds_of(const AckFields& fields);

}  // namespace uenic::nic
