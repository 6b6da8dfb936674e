#pragma once

#include <zlib.h>

#include <cstddef>
#include <cstdio>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace uenic::testbench {

/// The bytes of a file, FIFO or standard input, decompressed if they start like gzip. It never
/// seeks, and unlike gzread() it hands on what a pipe has delivered without waiting for more.
class InputStream {
 public:
  /// `path` may be "-". Throws InputError if it cannot be opened.
  explicit InputStream(const std::string& path);
  ~InputStream();
  InputStream(const InputStream&) = delete;
  InputStream& operator=(const InputStream&) = delete;

  /// A stream of these bytes, which the caller closes before this object ends. `edit` may change
  /// each piece on its way.
  std::FILE* open_stdio(std::function<void(std::span<char>)> edit);

  /// The first few bytes that have been read, after decompression.
  [[nodiscard]] std::string_view head() const { return head_; }
  /// Why reading failed; empty if it has not.
  [[nodiscard]] const std::string& error() const { return error_; }
  /// The bytes ended, but in the middle of a gzip member.
  [[nodiscard]] bool gzip_cut() const { return at_end_ && inside_member_; }

 private:
  // These return 0 only at the end or after a failure.
  std::size_t read(std::span<char> out);
  std::size_t copy_into(std::span<char> out);
  std::size_t inflate_into(std::span<char> out);

  /// Appends to the pending input; false at the end or after a failure.
  bool refill();

  int fd_ = -1;
  std::function<void(std::span<char>)> edit_;
  std::vector<Bytef> buffer_;
  z_stream zlib_{};  // next_in and avail_in mark the pending part of buffer_, gzip or not
  bool is_gzip_ = false;
  bool inside_member_ = false;
  bool at_end_ = false;
  std::string head_;
  std::string error_;
};

}  // namespace uenic::testbench
