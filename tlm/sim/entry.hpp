#pragma once

#include <cstdint>

#include "tlm/sim/time.hpp"

namespace uenic::sim {

using Call = void (*)(void* object, void* argument);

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
