#pragma once

#include <boost/algorithm/hex.hpp>
#include <cstdint>
#include <iterator>
#include <string>
#include <vector>

namespace uenic::test {

using ByteVector = std::vector<std::uint8_t>;

/// Bytes from hex digits; spaces are ignored.
inline ByteVector hex(std::string digits) {
  std::erase(digits, ' ');
  ByteVector bytes;
  boost::algorithm::unhex(digits, std::back_inserter(bytes));
  return bytes;
}

}  // namespace uenic::test
