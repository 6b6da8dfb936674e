#include "testbench/support/huge_pages.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>

// A profiler's malloc() is not ready this early.
extern "C" void* __libc_malloc(std::size_t bytes);  // NOLINT(readability-identifier-naming)

namespace uenic::testbench {

// The advice holds for addresses, so the heap first grows by all that it may need. Addresses that
// are never touched take no memory.
void prefer_huge_pages() {
  constexpr std::size_t kHugePageBytes = 2 << 20;
  constexpr int kReservedBytes = 1 << 30;
  constexpr int kUsualPadBytes = 128 << 10;
  constexpr int kLargestInHeapBytes = 4 << 20;
  char* const start = static_cast<char*>(sbrk(0));
  mallopt(M_TRIM_THRESHOLD, -1);
  mallopt(M_MMAP_THRESHOLD, kLargestInHeapBytes);
  mallopt(M_TOP_PAD, kReservedBytes);
  // This takes the way to the first huge page, and is never touched.
  [[maybe_unused]] static void* volatile const kGap =
      __libc_malloc(kHugePageBytes - reinterpret_cast<std::uintptr_t>(start) % kHugePageBytes);
  mallopt(M_TOP_PAD, kUsualPadBytes);
  char* const end = static_cast<char*>(sbrk(0));
  if (end > start) madvise(start, static_cast<std::size_t>(end - start), MADV_HUGEPAGE);
}

}  // namespace uenic::testbench
