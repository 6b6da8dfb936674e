// A policy that backs off reluctantly: every cut is an eighth as deep as the operator asks for.
// An incast then has more ECN marks and drops. See docs/guides/firmware.md.
#include <stdio.h>

#include "firmware/policy.h"

enum {
  kOne = 32768,  // as a multiplier
  kGentleness = 8,
};

static uint32_t soften(uint32_t multiplier) {
  return multiplier < kOne ? kOne - (kOne - multiplier) / kGentleness : multiplier;
}

void uenic_policy_build_table(const struct uenic_rate_policy* policy,
                              struct uenic_rate_table* table) {
  uenic_build_rate_table(policy, table);
  for (uint32_t i = 0; i < UENIC_RATE_CELL_COUNT; ++i) {
    const uint32_t multiplier = soften(UENIC_FIELD(table->cells[i], RATE_CELL_MULTIPLIER));
    const uint32_t step_mbps = UENIC_FIELD(table->cells[i], RATE_CELL_STEP_MBPS);
    table->cells[i] =
        multiplier << UENIC_RATE_CELL_MULTIPLIER_LSB | step_mbps << UENIC_RATE_CELL_STEP_MBPS_LSB;
  }
  puts("gentle policy: cuts are an eighth as deep");
}

// As in firmware/policy.c.
bool uenic_policy_gives_up(const struct uenic_retransmit_policy* policy,
                           const struct uenic_expiry* expiry) {
  return expiry->retries > policy->max_retries ||
         (policy->by_firmware && expiry->retries == UENIC_EXPIRY_RETRIES_MAX);
}
