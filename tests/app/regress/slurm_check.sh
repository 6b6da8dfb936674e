#!/usr/bin/env bash
# Runs the smoke suite on GNU parallel and on a real Slurm: slurm_check.sh UENIC WITH_SLURM
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$1" regress --suite smoke --out "$work/parallel"
"$2" "$1" regress --suite smoke --executor slurm --jobs 2 --out "$work/slurm"
test -f "$work/slurm/jobs/task-1.log"
for file in summary.json junit.xml report.html; do
  cmp "$work/parallel/$file" "$work/slurm/$file"
done
echo "GNU parallel and Slurm gave the same summary.json, junit.xml and report.html"
