# The real peers of ./dev engines and ./dev bench. ./dev installs them into .env/engines.
name: skep-engines
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - openjdk=17
  - maven=3
  - pyspark=4.1.2
  - trino-server=434
  - pyiceberg=0.11.1
  - thrift
  - pyarrow
  - postgresql=17
  - seaweedfs=4
  - curl=8
  - pyhive=0.7
  - thrift_sasl
  - pure-sasl
  - pymongo=4
