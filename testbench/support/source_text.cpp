#include "testbench/support/source_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "tlm/config/input_error.hpp"
#include "tlm/config/text.hpp"

namespace uenic::testbench {
namespace {

constexpr std::size_t kMaxFileMegabytes = 64;

[[noreturn]] void refuse_file(const std::filesystem::path& path, std::string_view cause,
                              std::string_view remedy) {
  throw InputError(fmt::format("{}: {}; {}", path.string(), cause, remedy));
}

[[noreturn]] void refuse_as_unreadable(const std::filesystem::path& path, const SourceKind& kind) {
  refuse_file(path, std::generic_category().message(errno != 0 ? errno : EIO),
              fmt::format("give the name of {} that you can read", kind.description));
}

/// In pieces, because a pipe has no size to ask for.
std::string read_within_limit(const std::filesystem::path& path, const SourceKind& kind) {
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse_as_unreadable(path, kind);
  std::string bytes;
  std::array<char, 1 << 16> piece{};
  while (file) {
    file.read(piece.data(), piece.size());
    bytes.append(piece.data(), static_cast<std::size_t>(file.gcount()));
    if (bytes.size() > kMaxFileMegabytes * 1'000'000) {
      refuse_file(path, fmt::format("the file is larger than {}MB", kMaxFileMegabytes),
                  kind.remedy_if_too_large);
    }
  }
  if (file.bad()) refuse_as_unreadable(path, kind);
  return bytes;
}

std::string from_utf16(std::string_view bytes) {
  const std::size_t high = bytes[0] == '\xFE' ? 0 : 1;
  const auto byte = [bytes](std::size_t i) { return static_cast<unsigned char>(bytes[i]); };
  std::u16string units;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    units += static_cast<char16_t>(byte(i + high) << 8 | byte(i + 1 - high));
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

}  // namespace

std::string read_source_text(const std::filesystem::path& path, const SourceKind& kind) {
  const std::string remedy = fmt::format("give the name of {}", kind.description);
  if (path.empty()) throw InputError("the file's name is empty; " + remedy);
  std::error_code absent;
  if (std::filesystem::is_directory(path, absent)) {
    refuse_file(path, "this is a folder", remedy);
  }
  std::string text = read_within_limit(path, kind);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) text = from_utf16(text);
  if (text.find('\0') != std::string::npos) {
    refuse_file(path, "the file is binary",
                remedy + ", which is text in UTF-8, or in UTF-16 with a byte-order mark");
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  if (text.find('\r') != std::string::npos) {
    text = boost::replace_all_copy(text, "\r\n", "\n");
    std::ranges::replace(text, '\r', '\n');
  }
  if (trim(text).empty()) {
    refuse_file(path, "the file is empty", kind.remedy_if_empty);
  }
  return text;
}

}  // namespace uenic::testbench
