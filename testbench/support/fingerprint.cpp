#include "testbench/support/fingerprint.hpp"

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <fstream>
#include <sstream>

namespace uenic::bench {

std::string fingerprint_of(std::string_view bytes) {
  return to_string(
      boost::uuids::name_generator_sha1(boost::uuids::ns::oid())(bytes.data(), bytes.size()));
}

std::optional<std::string> fingerprint_of_file(const std::filesystem::path& path) {
  std::ifstream in(path, std::ios::binary);
  std::string chain;
  std::string block(1 << 20, '\0');
  while (in.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0) {
    chain = fingerprint_of(chain.append(block, 0, static_cast<std::size_t>(in.gcount())));
  }
  if (!in.eof() || in.bad()) return std::nullopt;
  return chain;
}

std::optional<std::string> read_bytes(const std::filesystem::path& path) {
  std::ifstream in(path, std::ios::binary);
  if (!in) return std::nullopt;
  std::ostringstream bytes;
  bytes << in.rdbuf();
  return bytes.str();
}

}  // namespace uenic::bench
