#pragma once

#include "query/formats/format.h"

namespace skep::query {

const Format& orc_format();

/// From its footer.
std::int64_t count_orc_rows(const DataFile& file, std::shared_ptr<InputFile> input);

std::unique_ptr<RowReader> read_orc(const Layout& layout, const Split& split,
                                    std::shared_ptr<InputFile> input,
                                    const std::vector<size_t>& wanted);
std::unique_ptr<RowWriter> write_orc(const Layout& layout, OutputFile& output);

}  // namespace skep::query
