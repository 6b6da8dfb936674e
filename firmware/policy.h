// The decisions that a firmware of your own makes differently: replace policy.c.
#ifndef UENIC_POLICY_H
#define UENIC_POLICY_H

#include <stdbool.h>
#include <stdint.h>

#include "firmware/boot.h"

#ifdef __cplusplus
extern "C" {
#endif

// A message that timed out.
struct uenic_expiry {
  uint32_t slot;
  uint32_t psn;      // its oldest unacknowledged packet
  uint32_t retries;  // its expiries since it last made progress, this one included
};

// At boot, and whenever an operator changes `policy`.
void uenic_policy_build_table(const struct uenic_rate_policy* policy,
                              struct uenic_rate_table* table);

// Whether the connection fails now. Unless `policy->by_firmware` is set, the hardware has already
// resent the packets, and fails the connection by itself beyond `policy->max_retries`.
bool uenic_policy_gives_up(const struct uenic_retransmit_policy* policy,
                           const struct uenic_expiry* expiry);

#ifdef __cplusplus
}
#endif

#endif
