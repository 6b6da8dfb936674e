#pragma once

#include <cstdint>

namespace uenic::app {

enum class DecodeFormat : std::uint8_t { kTable, kJsonl };

struct DecodeOptions {
  DecodeFormat format = DecodeFormat::kTable;
  bool all_fields = false;  ///< also time, IP layer, entropy, the lesser PDS fields and SES
  bool timestamps = false;  ///< show req_cc_state as the extension's tx_timestamp
};

}  // namespace uenic::app
