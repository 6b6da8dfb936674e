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

// Opens `slot` afresh for `pdcid`. `history` is how many packets it had sent before `start_psn`.
// False, with nothing changed, if the tables have no room for the id.
bool uenic_open(struct uenic_connections* connections, uint16_t pdcid, uint16_t slot,
                uint32_t start_psn, uint16_t history);

// An id that is not open is left alone.
void uenic_close(struct uenic_connections* connections, uint16_t pdcid);

#ifdef __cplusplus
}
#endif

#endif
