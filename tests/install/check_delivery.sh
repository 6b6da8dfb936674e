#!/usr/bin/env bash
# Takes the latest commit both ways that users get it, from a git URL and as a Debian package. Each
# is tried once what it came from is gone. Nothing is installed on this machine.
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export UENIC_CACHE=$work/cache
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
cd "$work"

git clone --quiet --bare "$here/../.." origin.git
git clone --quiet "file://$work/origin.git" clone
cp -r clone/examples/platform platform
cmake -S platform -B fetched -G Ninja --log-level=WARNING \
  -DUENIC_GIT_URL="file://$work/origin.git" -DUENIC_GIT_TAG="$(git -C clone rev-parse HEAD)"
rm -rf origin.git

echo "delivery: from the git URL" >&2
clone/dev package
"$here/check_program.sh" "$work/clone/build/uenic" "$work/clone/vectors"
dpkg-deb --extract clone/build/uenic_*.deb root
rm -rf clone
cmake --build fetched
ctest --test-dir fetched --output-on-failure --no-tests=error

echo "delivery: from the package" >&2
# A variant of the RTL is built from the installed sources.
"$here/check_program.sh" "$work/root/usr/bin/uenic" "$work/root/usr/share/uenic/vectors" \
  --set hw.window=64
"$here/../examples/run_example.sh" root/usr/share/uenic/examples/platform \
  -DCMAKE_PREFIX_PATH="$work/root/usr"
echo "delivery: both work" >&2
