// Sends the C library's standard output to the console, so that puts() and printf() work.
#include <stdio.h>

#include "firmware/rv32/mmio.h"

static int put(char character, FILE* file) {
  (void)file;
  *uenic_mmio(UENIC_CONSOLE) = (unsigned char)character;
  return (unsigned char)character;
}

static FILE console = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);

FILE* const stdout = &console;
FILE* const stderr = &console;
