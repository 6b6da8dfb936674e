#include "testbench/capture/input_stream.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <new>
#include <utility>

#include "tlm/config/input_error.hpp"

namespace uenic::testbench {
namespace {

constexpr std::size_t kBufferBytes = 1 << 16;
constexpr std::size_t kHeadBytes = 64;
constexpr int kGzipWindowBits = MAX_WBITS + 16;

int open_for_reading(const std::string& path) {
  if (path == "-" && isatty(STDIN_FILENO) != 0) {
    throw InputError("standard input is a terminal; pipe a capture in, or name a file");
  }
  std::error_code ignored;
  if (path != "-" && std::filesystem::is_directory(path, ignored)) {
    throw InputError(fmt::format("{} is a folder; name a capture file in it", path));
  }
  const int fd = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd >= 0) return fd;
  if (errno == ENOENT) throw InputError(fmt::format("{} does not exist; check the path", path));
  throw InputError(fmt::format("{} cannot be opened: {}; check the path and its permissions", path,
                               std::strerror(errno)));
}

}  // namespace

InputStream::InputStream(const std::string& path) : buffer_(kBufferBytes) {
  fd_ = open_for_reading(path);
  zlib_.next_in = buffer_.data();
  while (zlib_.avail_in < 2 && refill()) continue;
  is_gzip_ = zlib_.avail_in >= 2 && buffer_[0] == 0x1F && buffer_[1] == 0x8B;
  if (is_gzip_ && inflateInit2(&zlib_, kGzipWindowBits) != Z_OK) error_ = "zlib cannot start";
}

InputStream::~InputStream() {
  if (is_gzip_) inflateEnd(&zlib_);
  close(fd_);
}

std::FILE* InputStream::open_stdio(std::function<void(std::span<char>)> edit) {
  edit_ = std::move(edit);
  const auto read_cookie = [](void* cookie, char* out, std::size_t size) -> ssize_t {
    auto& stream = *static_cast<InputStream*>(cookie);
    const std::size_t count = stream.read({out, std::min(size, kBufferBytes)});
    stream.edit_({out, count});
    return count == 0 && !stream.error_.empty() ? -1 : static_cast<ssize_t>(count);
  };
  std::FILE* file = fopencookie(this, "r", {.read = read_cookie});
  if (file == nullptr) throw std::bad_alloc();
  return file;
}

std::size_t InputStream::read(std::span<char> out) {
  if (!error_.empty()) return 0;
  const std::size_t count = is_gzip_ ? inflate_into(out) : copy_into(out);
  head_.append(out.data(), std::min(count, kHeadBytes - head_.size()));
  return count;
}

std::size_t InputStream::copy_into(std::span<char> out) {
  if (zlib_.avail_in == 0 && !refill()) return 0;
  const uInt count = std::min(zlib_.avail_in, static_cast<uInt>(out.size()));
  std::memcpy(out.data(), zlib_.next_in, count);
  zlib_.next_in += count;
  zlib_.avail_in -= count;
  return count;
}

std::size_t InputStream::inflate_into(std::span<char> out) {
  zlib_.next_out = reinterpret_cast<Bytef*>(out.data());
  zlib_.avail_out = static_cast<uInt>(out.size());
  while (zlib_.avail_out == out.size() && error_.empty()) {
    // As gzip does, accept zeros after a member: tapes and block devices pad files with them.
    for (; !inside_member_ && zlib_.avail_in > 0 && *zlib_.next_in == 0; --zlib_.avail_in) {
      ++zlib_.next_in;
    }
    inside_member_ = inside_member_ || zlib_.avail_in > 0;
    const int status = inflate(&zlib_, Z_NO_FLUSH);
    if (status == Z_STREAM_END) {
      inflateReset(&zlib_);  // another member may follow
      inside_member_ = false;
    } else if (status == Z_BUF_ERROR) {  // no progress without more input
      if (!refill()) break;
    } else if (status != Z_OK) {
      error_ = fmt::format("the gzip data is corrupt ({})",
                           zlib_.msg != nullptr ? zlib_.msg : zError(status));
    }
  }
  return out.size() - zlib_.avail_out;
}

bool InputStream::refill() {
  if (at_end_) return false;
  std::memmove(buffer_.data(), zlib_.next_in, zlib_.avail_in);
  zlib_.next_in = buffer_.data();
  ssize_t count = 0;
  do {
    count = ::read(fd_, &buffer_[zlib_.avail_in], buffer_.size() - zlib_.avail_in);
  } while (count < 0 && errno == EINTR);
  if (count < 0) error_ = std::strerror(errno);
  at_end_ = count <= 0;
  if (!at_end_) zlib_.avail_in += static_cast<uInt>(count);
  return !at_end_;
}

}  // namespace uenic::testbench
