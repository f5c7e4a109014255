# The tools of ./dev fuzz, which installs them into .env/fuzz.
name: skep-fuzz
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx=22
  - compiler-rt=22
  - llvm-tools=22  # for the names in a stack trace
  - bubblewrap
