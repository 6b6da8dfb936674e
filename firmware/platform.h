// What the firmware's bus reaches besides the NIC: the host's mailbox and a console. The core has
// one interrupt, which is high while the NIC's is or a message from the host waits.
#ifndef UENIC_PLATFORM_H
#define UENIC_PLATFORM_H

// Where the RV32 core has the bus and its memory.
#define UENIC_BUS_BASE 0x40000000u
#define UENIC_BUS_BYTES 0x100000u
#define UENIC_RAM_BASE 0x80000000u
#define UENIC_RAM_BYTES 0x80000u

#define UENIC_MAILBOX_WAITING 0x40000u  // read: how many words from the host wait
#define UENIC_MAILBOX_IN 0x40004u       // read: takes the next of them
#define UENIC_MAILBOX_OUT 0x40008u      // write: the next word for the host
#define UENIC_CONSOLE 0x40010u          // write: one character

#endif
