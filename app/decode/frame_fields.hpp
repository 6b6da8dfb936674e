#pragma once

#include "app/decode/decode_options.hpp"
#include "app/decode/field_writer.hpp"
#include "tlm/wire/parse.hpp"

// The fields that both formats print by name. The rest have columns in the table.
namespace uenic::app {

/// The standard's fields of a frame with any status.
void write_standard_fields(FieldWriter& out, const wire::ParsedFrame& frame,
                           const DecodeOptions& options);

/// Whether write_extension_fields() has anything to write.
bool has_extension_fields(const wire::Pds& pds, const DecodeOptions& options);

/// The fields that are not Ultra Ethernet's.
void write_extension_fields(FieldWriter& out, const wire::Pds& pds, const DecodeOptions& options);

}  // namespace uenic::app
