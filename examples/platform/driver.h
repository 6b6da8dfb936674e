// A small driver for uenic::Device. It reaches the NIC only through the two functions of `nic`.
#ifndef DRIVER_H
#define DRIVER_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct nic {
  void* context;
  uint32_t (*read)(void* context, uint32_t offset);
  void (*write)(void* context, uint32_t offset, uint32_t value);
};

struct nic_write {
  uint64_t id;
  uint64_t address;
  uint32_t bytes;
  uint64_t key;  // of the peer's region
  uint64_t offset;
};

// Each returns whether the NIC accepted it.
bool nic_probe(const struct nic* nic);
bool nic_expose(const struct nic* nic, uint64_t key, uint64_t address, uint32_t bytes);
bool nic_connect(const struct nic* nic, uint32_t ipv4, uint64_t mac, uint32_t* connection);
bool nic_post_write(const struct nic* nic, uint32_t connection, const struct nic_write* work);
bool nic_disconnect(const struct nic* nic, uint32_t connection);

// For the interrupt: takes the oldest completion, if there is one. `status` is a
// uenic_device_status.
bool nic_take_completion(const struct nic* nic, uint64_t* id, uint32_t* status);

#ifdef __cplusplus
}
#endif

#endif
