// The registers of uenic::Device, as its driver sees them. docs/guides/embedding.md says how to use
// them. Each is a 32-bit word. A value of 64 bits takes two, the low one first.
#ifndef UENIC_DEVICE_REGS_H
#define UENIC_DEVICE_REGS_H

#define UENIC_DEVICE_SPACE_BYTES 0x80000u

// Read only. No read changes anything.
#define UENIC_DEVICE_ID 0x00u           // UENIC_DEVICE_ID_VALUE
#define UENIC_DEVICE_RESULT 0x04u       // of the latest command: a uenic_device_result
#define UENIC_DEVICE_COMPLETIONS 0x08u  // how many wait. The DONE_ ones show the oldest, or 0
#define UENIC_DEVICE_DONE_COMMAND 0x0Cu
#define UENIC_DEVICE_DONE_ID 0x10u      // 64 bits
#define UENIC_DEVICE_DONE_STATUS 0x18u  // a uenic_device_status
#define UENIC_DEVICE_DONE_BYTES 0x1Cu

#define UENIC_DEVICE_COMMAND 0x20u     // a write carries out a uenic_device_command; it reads as 0
#define UENIC_DEVICE_IRQ_ENABLE 0x24u  // bit 0: the interrupt is high while a completion waits

// More of the oldest completion. Read only.
#define UENIC_DEVICE_DONE_CODE 0x28u       // its SES return code; 1 is success
#define UENIC_DEVICE_DONE_FLAGS 0x2Cu      // UENIC_DEVICE_HAS_IMMEDIATE, UENIC_DEVICE_HAS_TAG
#define UENIC_DEVICE_DONE_IMMEDIATE 0x30u  // 64 bits
#define UENIC_DEVICE_DONE_TAG 0x38u        // 64 bits

// The commands' arguments. They keep their values.
#define UENIC_DEVICE_CONNECTION 0x40u
#define UENIC_DEVICE_BYTES 0x44u
#define UENIC_DEVICE_WORK_ID 0x48u     // 64 bits; comes back in the completion
#define UENIC_DEVICE_ADDRESS 0x50u     // 64 bits; in this host's memory
#define UENIC_DEVICE_KEY 0x58u         // 64 bits; of a region, or 24 of a receive queue
#define UENIC_DEVICE_OFFSET 0x60u      // 64 bits; in the peer's region
#define UENIC_DEVICE_PEER_MAC 0x68u    // 48 of 64 bits; of the next hop
#define UENIC_DEVICE_PEER_IP 0x70u     // four words, the lowest first; an IPv4 address is the first
#define UENIC_DEVICE_PEER_FLAGS 0x80u  // UENIC_DEVICE_PEER_IPV6, UENIC_DEVICE_PEER_IN_ORDER
// Of each post and each EXPOSE. With no flags, the four behind them do not count.
#define UENIC_DEVICE_WORK_FLAGS 0x84u
#define UENIC_DEVICE_IMMEDIATE 0x88u  // 64 bits; of a WRITE or SEND, for the peer's completion
#define UENIC_DEVICE_TAG 0x90u        // 64 bits; of a SEND, likewise
#define UENIC_DEVICE_JOB 0x98u        // 24 bits
#define UENIC_DEVICE_ENDPOINT 0x9Cu   // of a region: the process in bits 23:12, the index in 11:0

// The transport's registers (docs/reference/registers.md) lie from here on. Only its firmware
// writes them.
#define UENIC_DEVICE_TRANSPORT 0x40000u

#define UENIC_DEVICE_ID_VALUE 0x55440001u  // "UD", version 1
#define UENIC_DEVICE_PEER_IPV6 1u
#define UENIC_DEVICE_PEER_IN_ORDER 2u
#define UENIC_DEVICE_HAS_IMMEDIATE 1u
#define UENIC_DEVICE_HAS_TAG 2u
#define UENIC_DEVICE_HAS_JOB 4u       // otherwise it sends job 1, and serves any
#define UENIC_DEVICE_HAS_ENDPOINT 8u  // otherwise it sends endpoint 0, and serves any
#define UENIC_DEVICE_ABSOLUTE 16u     // the process is numbered within the host, not the job

enum uenic_device_command {
  UENIC_DEVICE_CONNECT = 1,  // PEER_*; sets CONNECTION
  UENIC_DEVICE_DISCONNECT,   // CONNECTION; it closes once its work is done
  UENIC_DEVICE_EXPOSE,       // KEY, ADDRESS, BYTES: memory that peers may WRITE and READ
  UENIC_DEVICE_WITHDRAW,     // KEY
  // Each of these four that is accepted gets one completion.
  UENIC_DEVICE_POST_WRITE,    // CONNECTION, WORK_ID, ADDRESS, BYTES, KEY, OFFSET
  UENIC_DEVICE_POST_READ,     // likewise
  UENIC_DEVICE_POST_SEND,     // CONNECTION, WORK_ID, ADDRESS, BYTES, KEY
  UENIC_DEVICE_POST_RECEIVE,  // WORK_ID, ADDRESS, BYTES, KEY
  UENIC_DEVICE_POP,           // removes the oldest completion
  UENIC_DEVICE_POST_NO_OP,    // CONNECTION, WORK_ID; it gets one completion too
  UENIC_DEVICE_CANCEL,        // CONNECTION, WORK_ID: aborts that work, unless it is too late
  // No command: DONE_COMMAND of a peer's WRITE with immediate data. DONE_ID is the region's key.
  UENIC_DEVICE_PEER_WRITE = 0x100,
};

// With any but the first, the command has done nothing.
enum uenic_device_result {
  UENIC_DEVICE_ACCEPTED,
  UENIC_DEVICE_BAD_COMMAND,
  UENIC_DEVICE_BAD_CONNECTION,
  UENIC_DEVICE_BAD_KEY,   // a receive queue, job or endpoint of more than 24 bits
  UENIC_DEVICE_BAD_PEER,  // its IP version is not the device's
  UENIC_DEVICE_NOTHING_TO_POP,
};

// With DONE_CODE 0x1F the connection may have failed, and then all its work does. Any other code
// ends one message alone.
enum uenic_device_status {
  UENIC_DEVICE_DONE,
  UENIC_DEVICE_TIMED_OUT,
  UENIC_DEVICE_REFUSED,     // by the peer; DONE_CODE says why
  UENIC_DEVICE_NO_ROOM,     // for the connection
  UENIC_DEVICE_ABORTED,     // by CANCEL
  UENIC_DEVICE_INCOMPLETE,  // a receive whose sender did not finish
};

#endif
