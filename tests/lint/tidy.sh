#!/usr/bin/env bash
# Runs clang-tidy on each source file, but for those that have passed as they are, with the same
# headers, checks and tools. ./dev lint runs it from the root of a built checkout.
set -euo pipefail

readonly passed=${SKEP_TIDY_CACHE:-.cache/tidy}
readonly work=$PWD/build/lint
readonly precompiled=$work/common.pch
# Clang parses what GCC compiles, so it needs GCC's standard library. The last three are given to all
# files, since they must be the same as the precompiled header's.
readonly flags=("--gcc-toolchain=$PWD/.env/build" "--target=$(g++ -dumpmachine)"
  "--sysroot=$(g++ -print-sysroot)" "-isystem$PWD/.env/build/include"
  "-isystem$PWD/build/generated" -O2 -fPIC -pthread)
# In its deep mode the analyzer takes half of the time, most of it inside the standard library.
readonly tidy_flags=(-include-pch "$precompiled" -fno-caret-diagnostics
  -Xclang -analyzer-config -Xclang mode=shallow)

check() {
  local source=$1 object stamp
  object=$(ninja -C build -t query "$PWD/$source" | awk '/\.o$/ && !seen++ { print $1 }')
  stamp=$(ninja -C build -t deps "$object" | sed -n 's/^    //p' | grep -v '/\.env/\|cmake_pch' |
    xargs cat .clang-tidy environment.yml tests/lint/environment.yml idl/*.thrift "$0" |
    sha256sum | cut -d' ' -f1)
  [[ -e $passed/$stamp ]] && return
  clang-tidy -p "$work" --quiet "${flags[@]/#/--extra-arg=}" "${tidy_flags[@]/#/--extra-arg=}" "$source"
  touch "$passed/$stamp"
}

if [[ $# -gt 0 ]]; then
  check "$1"
else
  clang-tidy --verify-config
  mkdir -p "$passed" "$work"
  # Clang cannot read GCC's precompiled headers.
  sed 's/ -include [^ ]*cmake_pch.hxx//' build/compile_commands.json >"$work/compile_commands.json"
  clang++-22 "${flags[@]}" -std=c++20 -DNDEBUG -fpch-instantiate-templates \
    -x c++-header cmake/common_headers.h -o "$precompiled"
  git ls-files --cached --others --exclude-standard '*.cpp' | xargs -n 1 -P "$(nproc)" "$0"
fi
