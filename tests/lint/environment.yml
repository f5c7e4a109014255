# The tools of ./dev lint, which installs them into .env/lint.
name: skep-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22
  - clang-format=22
  - clang-22  # for the headers that come with the compiler
  - ruff=0.16
  - shellcheck=0.11
