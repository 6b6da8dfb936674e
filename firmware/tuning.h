// Changes to congestion control while traffic flows.
#ifndef UENIC_TUNING_H
#define UENIC_TUNING_H

#include "firmware/firmware.h"

enum uenic_status uenic_change_cc(struct uenic_firmware* firmware,
                                  const struct uenic_cc_change* change);
enum uenic_status uenic_take_table(struct uenic_firmware* firmware,
                                   const struct uenic_rate_table* table);
struct uenic_cc_state uenic_show_cc(const struct uenic_firmware* firmware);

#endif
