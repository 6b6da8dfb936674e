// Works out NSCC's gains from the line rate and the base RTT.
#ifndef UENIC_NSCC_H
#define UENIC_NSCC_H

#include "firmware/boot.h"

#ifdef __cplusplus
extern "C" {
#endif

// It does not select NSCC; uenic_set_rate_limits() does.
void uenic_set_nscc(const struct uenic_bus* bus, const struct uenic_config* config);

#ifdef __cplusplus
}
#endif

#endif
