// Sets the NIC up after reset.
#ifndef UENIC_BOOT_H
#define UENIC_BOOT_H

#include <stdbool.h>
#include <stdint.h>

#include "firmware/bus.h"
#include "firmware/rate_table.h"

#ifdef __cplusplus
extern "C" {
#endif

struct uenic_retransmit_policy {
  uint32_t timeout_ns;
  uint32_t backoff_q16;  // factor on the timeout after each expiry; 65536 is 1
  uint32_t max_retries;
  bool fast;
};

struct uenic_config {
  uint32_t udp_port;
  uint32_t ip_protocol;
  uint32_t line_rate_mbps;
  uint32_t min_rate_mbps;
  uint32_t rtt_target_ns;
  uint32_t tick_ns;
  bool cc_enable;
  struct uenic_rate_policy rate;
  struct uenic_retransmit_policy retransmit;
};

void uenic_boot(const struct uenic_bus* bus, const struct uenic_config* config);

// Timers that run already see the change at their connection's next walk.
void uenic_set_retransmit(const struct uenic_bus* bus,
                          const struct uenic_retransmit_policy* policy);

#ifdef __cplusplus
}
#endif

#endif
