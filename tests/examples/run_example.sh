#!/usr/bin/env bash
# Copies an example out of its tree, builds it and runs its tests: run_example.sh FOLDER [CMAKE_OPTION...]
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$1" "$work/source"
shift
cmake -S "$work/source" -B "$work/build" -G Ninja --log-level=WARNING "$@"
cmake --build "$work/build" --parallel 1
ctest --test-dir "$work/build" --output-on-failure --no-tests=error
