#pragma once

#include "query/formats/format.h"

namespace skep::query {

const Format& parquet_format();

/// From its footer.
std::int64_t count_parquet_rows(const DataFile& file, std::shared_ptr<InputFile> input);

/// What the file calls the `wanted` columns, if each is a primitive of exactly the table's type,
/// which any reader of Parquet takes to mean the same as Hive does.
std::optional<std::vector<std::string>> plain_parquet_columns(const Layout& layout,
                                                              const DataFile& file,
                                                              std::shared_ptr<InputFile> input,
                                                              const std::vector<size_t>& wanted);

std::unique_ptr<RowReader> read_parquet(const Layout& layout, const Split& split,
                                        std::shared_ptr<InputFile> input,
                                        const std::vector<size_t>& wanted);
std::unique_ptr<RowWriter> write_parquet(const Layout& layout, OutputFile& output);

}  // namespace skep::query
