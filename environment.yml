# What building and testing Skep needs. ./dev installs it into .env/build.
name: skep
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=14
  - cmake=4
  - ninja=1
  - ccache=4
  - libthrift=0.22
  - thrift-compiler=0.22
  - libboost-headers=1.88
  - libsqlite=3
  - libpq=18
  - mariadb-connector-c=3.4
  - libarrow=25
  - nlohmann_json=3.12
  - simdjson=4
  - cli11=2
  - pugixml=1
  - spdlog=1
  - re2
  - libabseil
  - libutf8proc=2
  - openssl=3
  - zlib=1
  - cyrus-sasl=2.1
  - krb5=1
  - libcurl=8
  - libxcrypt=4
  - cpp-httplib=0.43
  - jwt-cpp=0.7
  - prometheus-cpp=1.3
  - pkg-config
  - catch2=3
