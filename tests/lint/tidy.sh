#!/usr/bin/env bash
# Runs clang-tidy on each source file, but for those that have passed as they are, with the same
# headers, checks and tools. ./dev lint runs it from the root of a built checkout.
set -euo pipefail

readonly passed=${SKEP_TIDY_CACHE:-.cache/tidy}

check() {
  local source=$1 object stamp
  object=$(ninja -C build -t query "$PWD/$source" | grep -m1 '\.o$' | tr -d ' ')
  stamp=$(ninja -C build -t deps "$object" | sed -n 's/^    //p' | grep -v '/\.env/' |
    xargs cat .clang-tidy environment.yml tests/lint/environment.yml "$0" | sha256sum | cut -d' ' -f1)
  [[ -e $passed/$stamp ]] && return
  # Clang parses what GCC compiles, so it needs GCC's standard library.
  clang-tidy -p build --quiet --extra-arg="--gcc-toolchain=$PWD/.env/build" \
    --extra-arg="--target=$(g++ -dumpmachine)" --extra-arg="--sysroot=$(g++ -print-sysroot)" \
    --extra-arg="-isystem$PWD/.env/build/include" --extra-arg=-fno-caret-diagnostics "$source"
  touch "$passed/$stamp"
}

if [[ $# -gt 0 ]]; then
  check "$1"
else
  mkdir -p "$passed"
  git ls-files --cached --others --exclude-standard '*.cpp' | xargs -n 1 -P "$(nproc)" "$0"
fi
