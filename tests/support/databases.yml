# The database servers that the tests start. ./dev installs them into .env/databases.
name: skep-databases
channels:
  - conda-forge
  - nodefaults
dependencies:
  - postgresql=17
  - mysql-server=9
  - mysql-client=9
  - openssl=3
