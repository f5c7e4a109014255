# ./dev engines --all installs MongoDB's server into .env/mongodb.
name: skep-mongodb
channels:
  - conda-forge
  - nodefaults
dependencies:
  - mongodb=8
