#include "firmware/policy.h"

void uenic_policy_build_table(const struct uenic_rate_policy* policy,
                              struct uenic_rate_table* table) {
  uenic_build_rate_table(policy, table);
}

// The hardware's count stops at its largest value.
bool uenic_policy_gives_up(const struct uenic_retransmit_policy* policy,
                           const struct uenic_expiry* expiry) {
  return expiry->retries > policy->max_retries ||
         (policy->by_firmware && expiry->retries == UENIC_EXPIRY_RETRIES_MAX);
}
