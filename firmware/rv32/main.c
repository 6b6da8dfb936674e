// The firmware on the RV32 core: all its work is done in the interrupt handler.
#include <stdio.h>

#include "firmware/firmware.h"
#include "firmware/rv32/mmio.h"

enum {
  kMstatusInterrupts = 1 << 3,
  kMieExternal = 1 << 11,
};

static uint32_t read_register(void* context, uint32_t address) {
  (void)context;
  return *uenic_mmio(address);
}

static void write_register(void* context, uint32_t address, uint32_t data) {
  (void)context;
  *uenic_mmio(address) = data;
}

static const struct uenic_bus kBus = {.read = read_register, .write = write_register};
static struct uenic_firmware firmware;
static uint32_t lookup_entries[UENIC_MAX_LOOKUP_ENTRIES];

// The interrupt is a level, so it is taken again while more is pending.
__attribute__((interrupt("machine"), aligned(4))) static void handle_trap(void) {
  uenic_firmware_interrupt(&firmware);
}

int main(void) {
  uenic_firmware_init(&firmware, &kBus, lookup_entries, UENIC_MAX_LOOKUP_ENTRIES);
  puts("uenic firmware is up");

  __asm__ volatile("csrw mtvec, %0" : : "r"(handle_trap));
  __asm__ volatile("csrs mie, %0" : : "r"(kMieExternal));
  __asm__ volatile("csrs mstatus, %0" : : "r"(kMstatusInterrupts) : "memory");
  for (;;) __asm__ volatile("wfi");
}
