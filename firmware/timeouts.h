// The firmware's part in loss recovery.
#ifndef UENIC_TIMEOUTS_H
#define UENIC_TIMEOUTS_H

#include "firmware/firmware.h"

// Takes the oldest expiry off the hardware's queue, and acts on it.
void uenic_handle_timeout(struct uenic_firmware* firmware);

#endif
