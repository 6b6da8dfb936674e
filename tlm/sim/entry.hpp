#pragma once

#include <cstdint>

#include "tlm/sim/time.hpp"

namespace uenic::sim {

using Call = void (*)(void* object, void* argument);

/// What goes first among the calls of one time.
enum class Rank : std::uint8_t { kFirst, kInNoLane, kInLane };

/// Numbers the calls that one part of a model enters: by rank, then by origin, then in sequence.
class Origin {
 public:
  explicit Origin(std::uint64_t index) : next_(index << kSequenceBits) {}

  std::uint64_t number(Rank rank) {
    return static_cast<std::uint64_t>(rank) << kRankShift | next_++;
  }

 private:
  static constexpr unsigned kSequenceBits = 40;
  static constexpr unsigned kRankShift = 62;

  std::uint64_t next_;
};

/// A call that is due at a time. Among those of one time, the lowest number comes first.
struct Entry {
  Picos time;
  std::uint64_t number;
  Call call;
  void* object;
  void* argument;

  bool operator<(const Entry& other) const {  // the earlier is the greater
    return time != other.time ? time > other.time : number > other.number;
  }
};

template <auto Method, typename Object>
void call_method(void* object, void* /*argument*/) {
  (static_cast<Object*>(object)->*Method)();
}

template <auto Method, typename Object, typename Argument>
void call_method_with(void* object, void* argument) {
  (static_cast<Object*>(object)->*Method)(static_cast<Argument*>(argument));
}

/// Unless this is inlined first, GCC finds that it has no effect and drops it.
[[gnu::always_inline]] inline void prefetch(const void* start, unsigned bytes) {
  for (unsigned offset = 0; offset < bytes; offset += 64) {
    __builtin_prefetch(static_cast<const char*>(start) + offset);
  }
}

}  // namespace uenic::sim
