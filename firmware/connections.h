// Opens and closes connections, and places their ids in the hardware's look-up tables.
#ifndef UENIC_CONNECTIONS_H
#define UENIC_CONNECTIONS_H

#include <stdbool.h>
#include <stdint.h>

#include "firmware/bus.h"

#ifdef __cplusplus
extern "C" {
#endif

struct uenic_connections {
  const struct uenic_bus* bus;
  uint32_t rows;      // the lookup_rows register
  uint32_t* entries;  // 4 * rows words, zeroed at first: a copy of the write-only tables
};

// Where a connection's packets go, and how.
struct uenic_route {
  uint64_t mac;
  uint32_t ip[4];  // the last four bytes first; an IPv4 address is ip[0]
  uint32_t vlan_tags[2];
  uint32_t vlan_count;
  uint32_t rtt_target_ns;  // 0 takes the NIC's
  uint16_t entropy;
  bool is_v6;
  bool native;
  bool in_order;
};

// Opens `slot` afresh for a connection that the NIC sends on by itself, once messages are posted.
// False, with nothing changed, if the tables have no room for the id.
bool uenic_connect(struct uenic_connections* connections, uint16_t pdcid, uint16_t slot,
                   uint32_t start_psn, const struct uenic_route* route);

// The same for one whose packets are only reported to it. `history` is how many packets it had sent
// before `start_psn`.
bool uenic_open(struct uenic_connections* connections, uint16_t pdcid, uint16_t slot,
                uint32_t start_psn, uint16_t history);

// Before uenic_open(), so that the connection takes frames from this address alone.
void uenic_stage_peer(const struct uenic_bus* bus, const struct uenic_route* route);

// An id that is not open is left alone.
void uenic_close(struct uenic_connections* connections, uint16_t pdcid);

#ifdef __cplusplus
}
#endif

#endif
