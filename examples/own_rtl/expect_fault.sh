#!/usr/bin/env bash
# Passes if the smoke suite fails on FOLDER/rtl, and shrinks a failure to at most 10 frames:
# expect_fault.sh UENIC FOLDER
set -uo pipefail
said=$("$1" regress --rtl "$2/rtl" --out "$2/regress" 2>&1)
status=$?
echo "$said"
((status == 1)) && grep -Eq '^  shrunk to ([1-9]|10) frames$' <<<"$said"
