# Plain DuckDB, of the version that Skep embeds. ./dev bench --queries installs it into .env/duckdb.
name: skep-duckdb
channels:
  - conda-forge
  - nodefaults
dependencies:
  - duckdb-cli=1.5.1
