// The first instructions. Whatever loads the image has placed .data and zeroed .bss.
  .file "firmware/rv32/start.S"
  .section .text.start, "ax"
  .globl _start
  .type _start, @function
_start:
  .cfi_startproc
  .cfi_undefined ra  // a backtrace ends here
  .option push
  .option norelax  // or this would become relative to gp itself
  la gp, __global_pointer$
  .option pop
  la sp, __stack_top
  la tp, __tls_base  // for the C library's errno
  call main
  ebreak
  .cfi_endproc
  .size _start, . - _start
