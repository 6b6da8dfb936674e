#include "tlm/wire/pause.hpp"

#include <algorithm>

#include "tlm/wire/fields.hpp"
#include "tlm/wire/ip_layer.hpp"

namespace uenic::wire {
namespace {

constexpr MacAddress kMacControlAddress{0x01, 0x80, 0xC2, 0, 0, 0x01};
constexpr std::uint16_t kEtherTypeMacControl = 0x8808;
constexpr std::uint16_t kOpcodePriorityPause = 0x0101;
constexpr std::uint32_t kPauseFrameBytes = 60;

constexpr std::size_t place_of_time(std::size_t priority) { return 4 + 2 * priority; }

}  // namespace

DescriptorPtr new_pause_frame(const MacAddress& source, const Pause& pause) {
  DescriptorPtr frame = new_descriptor();
  frame->headers.ethernet = {.dst = kMacControlAddress, .src = source};
  frame->headers.encapsulation = Encapsulation::kPause;
  frame->frame_bytes = kPauseFrameBytes;
  frame->payload_bytes = kPauseFrameBytes - kEthernetHeaderBytes;
  frame->payload.assign(frame->payload_bytes, 0);
  store<2>(frame->payload, 0, kOpcodePriorityPause);
  store<2>(frame->payload, 2, pause.enabled);
  for (unsigned priority = 0; priority < kPriorities; ++priority) {
    store<2>(frame->payload, place_of_time(priority), pause.quanta[priority]);
  }
  return frame;
}

Pause read_pause(const Descriptor& frame) {
  Pause pause{.enabled = frame.payload[3]};
  for (unsigned priority = 0; priority < kPriorities; ++priority) {
    pause.quanta[priority] = load16(frame.payload, place_of_time(priority));
  }
  return pause;
}

std::vector<std::uint8_t> build_pause_frame(const Descriptor& frame) {
  const EthernetHeader& ethernet = frame.headers.ethernet;
  std::vector<std::uint8_t> bytes(kPauseFrameBytes);
  std::ranges::copy(ethernet.src, std::ranges::copy(ethernet.dst, bytes.begin()).out);
  store<2>(bytes, kEtherTypeAt, kEtherTypeMacControl);
  std::ranges::copy(frame.payload, &bytes[kEthernetHeaderBytes]);
  return bytes;
}

}  // namespace uenic::wire
