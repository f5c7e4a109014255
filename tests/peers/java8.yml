# Hive's clients up to 3.1 need Java 8. ./dev engines --all installs it into .env/java8.
name: skep-java8
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openjdk=8
