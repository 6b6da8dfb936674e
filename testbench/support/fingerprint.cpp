#include "testbench/support/fingerprint.hpp"

#include <fmt/format.h>
#include <nettle/sha2.h>

#include <array>
#include <cstdint>
#include <fstream>
#include <sstream>

namespace uenic::testbench {
namespace {

class Sha256 {
 public:
  Sha256() { sha256_init(&state_); }

  void add(std::string_view bytes) {
    sha256_update(&state_, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  }

  std::string first_half() {
    std::array<std::uint8_t, SHA256_DIGEST_SIZE / 2> digest{};
    sha256_digest(&state_, digest.size(), digest.data());
    return fmt::format("{:02x}", fmt::join(digest, ""));
  }

 private:
  sha256_ctx state_{};
};

}  // namespace

std::string fingerprint_of(std::string_view bytes) {
  Sha256 digest;
  digest.add(bytes);
  return digest.first_half();
}

std::optional<std::string> fingerprint_of_file(const std::filesystem::path& path) {
  std::ifstream in(path, std::ios::binary);
  Sha256 digest;
  std::string block(1 << 16, '\0');
  while (in.read(block.data(), std::ssize(block)).gcount() > 0) {
    digest.add({block.data(), static_cast<std::size_t>(in.gcount())});
  }
  if (!in.eof() || in.bad()) return std::nullopt;
  return digest.first_half();
}

std::optional<std::string> read_bytes(const std::filesystem::path& path) {
  std::ifstream in(path, std::ios::binary);
  if (!in) return std::nullopt;
  std::ostringstream bytes;
  bytes << in.rdbuf();
  return bytes.str();
}

}  // namespace uenic::testbench
