#!/usr/bin/env bash
# What prove.py says of wrong RTL, bad usage and a broken solver: verdicts_test.sh SOURCE_FOLDER.
set -euo pipefail
root=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# expect STATUS PATTERN ARGUMENT...
expect() {
  local status=0 said
  said=$("$root/tools/prove.py" "${@:3}" 2>&1) || status=$?
  if ((status != $1)) || ! grep -q "$2" <<<"$said"; then
    echo "prove.py ${*:3}: expected status $1 and '$2', but got $status and: $said" >&2
    exit 1
  fi
}

# change FILE SED_SCRIPT makes changed/, a copy of the RTL.
change() {
  rm -rf changed
  cp -r "$root/rtl" changed
  sed -i "$2" "changed/$1"
}

expect 0 '^fifo_keeps_order: proved by PDR, 1 cover reached$' fifo_keeps_order
expect 2 "no property 'nonsense'" nonsense
expect 2 'needs a folder like rtl/' --rtl nowhere fifo_keeps_order

change prim/fifo.sv 's/read_addr_i(head_d/read_addr_i(head_q/'
expect 1 'FAILS: leaves_in_its_turn' --rtl changed fifo_keeps_order
grep -q 'u_dut.head_q' fifo_keeps_order.vcd
expect 1 'UNDECIDED: fifo.sv does not hold' --rtl changed --planted fifo_keeps_order

# A RAM that is never ready breaks no assertion.
change prim/ram.sv "s/assign ready_o  *= .*/assign ready_o = 1'b0;/"
expect 1 'UNDECIDED: forwarded, .* not reached' --rtl changed ram_forwards_writes

change prim/fifo.sv 's/endmodule//'
expect 1 'UNDECIDED: yosys ended' --rtl changed fifo_keeps_order

mkdir programs
printf '#!/bin/sh\n' >programs/yosys-abc
chmod +x programs/yosys-abc
PATH=$scratch/programs:$PATH expect 1 'UNDECIDED: ABC gave no answer' fifo_keeps_order
