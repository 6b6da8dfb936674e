// Builds the rate table from a policy, and loads it.
#ifndef UENIC_RATE_TABLE_H
#define UENIC_RATE_TABLE_H

#include <stdint.h>

#include "firmware/bus.h"
#include "firmware/uenic_regs.h"

#ifdef __cplusplus
extern "C" {
#endif

struct uenic_rate_policy {
  uint32_t decrease_factor_q16;  // what the strongest signal divides the rate by; 65536 is 1
  uint32_t increase_mbps;        // added when there is no signal; at most 65535
  uint32_t weight_cflag;         // each 0 to 255
  uint32_t weight_rtt;
  uint32_t weight_npm;
};

// All that is swapped together, as the registers of the same names take it.
struct uenic_rate_table {
  uint32_t cells[UENIC_RATE_CELL_COUNT];
  uint32_t ce_edges[UENIC_RATE_CE_EDGE_COUNT];
  int32_t delta_edges_ns[UENIC_RATE_DELTA_EDGE_COUNT];
  uint32_t timeout_cut;
};

// The word for rate_cell[index].
uint32_t uenic_rate_cell(const struct uenic_rate_policy* policy, uint32_t index);

// The default table: those cells, and the edges that they assume.
void uenic_build_rate_table(const struct uenic_rate_policy* policy, struct uenic_rate_table* table);

// Fills the shadow bank and swaps it in. Traffic may flow meanwhile.
void uenic_swap_rate_table(const struct uenic_bus* bus, const struct uenic_rate_table* table);

// The same with the table of uenic_policy_build_table().
void uenic_load_rate_table(const struct uenic_bus* bus, const struct uenic_rate_policy* policy);

#ifdef __cplusplus
}
#endif

#endif
