// What the three programs share: a check, and an ACK as bytes.
#pragma once

#include <cstdint>
#include <iostream>
#include <systemc>
#include <vector>

inline void require(bool holds, const char* what) {
  if (!holds) SC_REPORT_ERROR("blocks", what);
  std::cout << "ok: " << what << '\n';
}

/// An ACK_CC over UDP and IPv4, for all packets of connection `pdcid` up to `psn`.
inline std::vector<std::uint8_t> ack_frame(std::uint16_t pdcid, std::uint32_t psn, bool is_marked) {
  std::vector<std::uint8_t> frame(14 + 20 + 8 + 32);
  const auto put = [&frame](std::size_t at, std::size_t bytes, std::uint32_t value) {
    for (; bytes != 0; value >>= 8) frame[at + --bytes] = static_cast<std::uint8_t>(value);
  };
  put(12, 2, 0x0800);
  put(14, 4, 0x4500'003C);  // 60 bytes of IPv4
  put(22, 4, 0x4011'66AF);  // UDP, and the header's checksum
  put(26, 4, 0x0A00'0002);
  put(30, 4, 0x0A00'0001);
  put(36, 2, 4793);
  put(38, 2, 40);
  put(42, 2, is_marked ? 0x4020 : 0x4000);  // the type, and the C-flag
  put(46, 4, psn);
  put(50, 2, 0x8000);  // the peer's id
  put(52, 2, pdcid);
  return frame;
}
