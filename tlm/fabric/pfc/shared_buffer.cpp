#include "tlm/fabric/pfc/shared_buffer.hpp"

#include <algorithm>

namespace uenic::fabric {

// A real switch counts a frame as it comes in, and this one at its last bit. So that both need the
// same headroom, the frame that crosses a limit still goes to the pool.
bool SharedBuffer::admit(IngressAccount& account, std::uint32_t bytes,
                         std::uint64_t headroom_bytes) {
  const bool fits = account.shared_bytes + bytes <= config_.xoff_bytes &&
                    shared_bytes_ + bytes <= config_.shared_bytes;
  if (!account.wants_pause || (fits && account.headroom_bytes == 0)) {
    account.shared_bytes += bytes;
    shared_bytes_ += bytes;
    account.wants_pause |= !fits;
    return true;
  }
  if (account.headroom_bytes + bytes > headroom_bytes ||
      headroom_bytes_ + bytes > config_.shared_headroom_bytes) {
    return false;
  }
  account.headroom_bytes += bytes;
  headroom_bytes_ += bytes;
  return true;
}

// Headroom is given back first, as the next pause needs all of it.
void SharedBuffer::release(IngressAccount& account, std::uint32_t bytes) {
  const std::uint64_t from_headroom = std::min<std::uint64_t>(bytes, account.headroom_bytes);
  account.headroom_bytes -= from_headroom;
  headroom_bytes_ -= from_headroom;
  account.shared_bytes -= bytes - from_headroom;
  shared_bytes_ -= bytes - from_headroom;

  const std::uint64_t xon_bytes = shared_bytes_ > config_.shared_bytes ? 0 : config_.xon_bytes;
  if (account.headroom_bytes == 0 && account.shared_bytes <= xon_bytes) account.wants_pause = false;
}

}  // namespace uenic::fabric
