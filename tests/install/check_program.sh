#!/usr/bin/env bash
# Runs a co-simulation and the RV32 firmware in an empty folder: check_program.sh PROGRAM VECTORS.
# What follows those goes to the co-simulation.
set -euo pipefail
readonly program=$1 vectors=$2
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$program" replay "$vectors/replay/demo.trace" --engine cosim --out replay "$@"
grep -Eq '"compared": ?[1-9]' replay/summary.json
"$program" run "$vectors/run/one_loss.toml" --firmware rv32 --profile --out run
grep -q uenic_firmware_interrupt run/profile.csv
