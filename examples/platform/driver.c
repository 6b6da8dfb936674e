#include "driver.h"

#include <uenic/device_regs.h>

static uint32_t get(const struct nic* nic, uint32_t offset) {
  return nic->read(nic->context, offset);
}

static void put(const struct nic* nic, uint32_t offset, uint32_t value) {
  nic->write(nic->context, offset, value);
}

static void put_long(const struct nic* nic, uint32_t offset, uint64_t value) {
  put(nic, offset, (uint32_t)value);
  put(nic, offset + 4, (uint32_t)(value >> 32));
}

static bool command(const struct nic* nic, enum uenic_device_command what) {
  put(nic, UENIC_DEVICE_COMMAND, what);
  return get(nic, UENIC_DEVICE_RESULT) == UENIC_DEVICE_ACCEPTED;
}

bool nic_probe(const struct nic* nic) {
  if (get(nic, UENIC_DEVICE_ID) != UENIC_DEVICE_ID_VALUE) return false;
  put(nic, UENIC_DEVICE_IRQ_ENABLE, 1);
  return true;
}

bool nic_expose(const struct nic* nic, uint64_t key, uint64_t address, uint32_t bytes) {
  put_long(nic, UENIC_DEVICE_KEY, key);
  put_long(nic, UENIC_DEVICE_ADDRESS, address);
  put(nic, UENIC_DEVICE_BYTES, bytes);
  return command(nic, UENIC_DEVICE_EXPOSE);
}

bool nic_connect(const struct nic* nic, uint32_t ipv4, uint64_t mac, uint32_t* connection) {
  put(nic, UENIC_DEVICE_PEER_IP, ipv4);
  put_long(nic, UENIC_DEVICE_PEER_MAC, mac);
  put(nic, UENIC_DEVICE_PEER_FLAGS, 0);
  if (!command(nic, UENIC_DEVICE_CONNECT)) return false;
  *connection = get(nic, UENIC_DEVICE_CONNECTION);
  return true;
}

bool nic_post_write(const struct nic* nic, uint32_t connection, const struct nic_write* work) {
  put(nic, UENIC_DEVICE_CONNECTION, connection);
  put_long(nic, UENIC_DEVICE_WORK_ID, work->id);
  put_long(nic, UENIC_DEVICE_ADDRESS, work->address);
  put(nic, UENIC_DEVICE_BYTES, work->bytes);
  put_long(nic, UENIC_DEVICE_KEY, work->key);
  put_long(nic, UENIC_DEVICE_OFFSET, work->offset);
  return command(nic, UENIC_DEVICE_POST_WRITE);
}

bool nic_disconnect(const struct nic* nic, uint32_t connection) {
  put(nic, UENIC_DEVICE_CONNECTION, connection);
  return command(nic, UENIC_DEVICE_DISCONNECT);
}

bool nic_take_completion(const struct nic* nic, uint64_t* id, uint32_t* status) {
  if (get(nic, UENIC_DEVICE_COMPLETIONS) == 0) return false;
  *id = (uint64_t)get(nic, UENIC_DEVICE_DONE_ID + 4) << 32 | get(nic, UENIC_DEVICE_DONE_ID);
  *status = get(nic, UENIC_DEVICE_DONE_STATUS);
  return command(nic, UENIC_DEVICE_POP);
}
