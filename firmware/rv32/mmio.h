// The firmware's bus, as the RV32 core has it in its address space.
#ifndef UENIC_RV32_MMIO_H
#define UENIC_RV32_MMIO_H

#include <stdint.h>

#include "firmware/platform.h"

static inline volatile uint32_t* uenic_mmio(uint32_t address) {
  return (volatile uint32_t*)(UENIC_BUS_BASE + address);
}

#endif
