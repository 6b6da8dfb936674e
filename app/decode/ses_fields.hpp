#pragma once

#include <cstddef>

#include "app/decode/field_writer.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::app {

/// The most of an ACK's data that is shown.
inline constexpr std::size_t kShownDataBytes = 16;

/// Every field of the SES header, as far as it was captured.
void write_ses_fields(FieldWriter& out, const wire::ParsedFrame& frame);

/// Those that tell a reader of the table what the packet does.
void write_ses_summary(FieldWriter& out, const wire::ParsedFrame& frame);

}  // namespace uenic::app
