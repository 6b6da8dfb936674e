#include "tlm/wire/descriptor.hpp"

#include <array>
#include <deque>
#include <utility>

#include "tlm/wire/build.hpp"
#include "tlm/wire/checksum.hpp"
#include "tlm/wire/ip_layer.hpp"
#include "tlm/wire/pause.hpp"
#include "tlm/wire/roce.hpp"

namespace uenic::wire {
namespace {

struct DescriptorPool {
  std::deque<std::array<Descriptor, 256>> blocks;
  Descriptor* first_free = nullptr;
};

// Never destroyed, as modules that hold descriptors can outlive any static object.
DescriptorPool& descriptor_pool() {
  static thread_local auto* const kPool = new DescriptorPool;
  return *kPool;
}

}  // namespace

void Descriptor::measure(bool has_crc) {
  const std::size_t transport = is_npm ? kUdpHeaderBytes : transport_header_bytes(headers);
  frame_bytes = static_cast<std::uint32_t>(ip_layer_bytes(headers.ethernet, headers.ip) +
                                           transport + payload_bytes + (has_crc ? kCrcBytes : 0));
}

void Descriptor::trim(std::uint8_t dscp) {
  is_trimmed = true;
  headers.ip.dscp = dscp;
  payload.clear();
  frame_bytes = std::min(
      frame_bytes,
      static_cast<std::uint32_t>(ip_layer_bytes(headers.ethernet, headers.ip) + kMinTrimmedBytes));
}

void Recycle::operator()(Descriptor* descriptor) const {
  descriptor->next = std::exchange(descriptor_pool().first_free, descriptor);
}

DescriptorPtr new_descriptor() {
  DescriptorPool& pool = descriptor_pool();
  if (pool.first_free == nullptr) {
    for (Descriptor& fresh : pool.blocks.emplace_back()) Recycle{}(&fresh);
  }
  Descriptor* const descriptor = std::exchange(pool.first_free, pool.first_free->next);
  std::vector<std::uint8_t> payload = std::move(descriptor->payload);  // keeps the capacity
  payload.clear();
  std::destroy_at(descriptor);
  std::construct_at(descriptor)->payload = std::move(payload);
  return DescriptorPtr(descriptor);
}

std::vector<std::uint8_t> bytes_of(const Descriptor& descriptor, const WireConfig& config) {
  if (descriptor.is_roce()) return build_roce_frame(descriptor);
  if (descriptor.is_pause()) return build_pause_frame(descriptor);
  if (descriptor.is_npm) return build_npm_frame(descriptor.headers, descriptor.payload, config);
  if (!descriptor.payload.empty()) {
    return build_frame(descriptor.headers, descriptor.payload, config);
  }
  std::vector<std::uint8_t> frame =
      build_frame(descriptor.headers, std::vector<std::uint8_t>(descriptor.payload_bytes), config);
  if (descriptor.is_trimmed) trim_frame(frame, descriptor.headers.ip.dscp);
  return frame;
}

}  // namespace uenic::wire
