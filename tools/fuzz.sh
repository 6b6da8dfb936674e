#!/usr/bin/env bash
# Fuzzes each parser: tools/fuzz.sh BUILD_FOLDER [TARGET...] [-LIBFUZZER_OPTION...].
# Each starts afresh from its seeds, in BUILD_FOLDER/fuzzing/TARGET. The exit status is 1 if any has
# a finding.
set -euo pipefail
if [[ ! -x ${1-}/uenic_fuzz ]]; then
  echo "usage: tools/fuzz.sh BUILD_FOLDER [TARGET...] [-OPTION...], after ./dev fuzz has built it" >&2
  exit 2
fi
readonly fuzzer=$1/uenic_fuzz work=$1/fuzzing
shift

targets=() options=()
for argument; do
  if [[ $argument == -* ]]; then options+=("$argument"); else targets+=("$argument"); fi
done
known=$("$fuzzer" --list)
((${#targets[@]})) || mapfile -t targets < <(cut -d' ' -f1 <<<"$known")

status=0
for target in "${targets[@]}"; do
  runs=$(awk -v name="$target" '$1 == name {print $2}' <<<"$known")
  if [[ -z $runs ]]; then
    echo "fuzz.sh: there is no target '$target'; $fuzzer --list names them" >&2
    exit 2
  fi
  folder=$work/$target
  rm -rf "$folder"
  mkdir -p "$folder"
  if "$fuzzer" --target="$target" --seeds="$folder/corpus" -seed=1 -runs="$runs" -timeout=20 \
    -malloc_limit_mb=1024 -artifact_prefix="$folder/" "${options[@]}" "$folder/corpus" \
    >"$folder/log" 2>&1; then
    awk -v name="$target" \
      '$2 == "DONE" {print name ": " substr($1, 2) " runs, " $4 " edges, no finding"}' "$folder/log"
  else
    echo "$target: FINDING; see $folder/log"
    status=1
  fi
done
exit "$status"
