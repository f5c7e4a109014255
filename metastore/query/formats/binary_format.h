#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "query/formats/format.h"

namespace skep::query {

/// A format whose files say for themselves how they are compressed, and so need no extension.
class BinaryFormat final : public Format {
 public:
  enum class Splitting : std::uint8_t { kAnywhere, kNever };
  using Read = std::unique_ptr<RowReader> (*)(const Layout&, const Split&,
                                              std::shared_ptr<InputFile>,
                                              const std::vector<size_t>& wanted);
  using Write = std::unique_ptr<RowWriter> (*)(const Layout&, OutputFile&);

  BinaryFormat(std::string_view name, Splitting splitting, Read reader, Write writer)
      : name_(name), splitting_(splitting), read_(reader), write_(writer) {}

  [[nodiscard]] std::string_view name() const override { return name_; }
  [[nodiscard]] bool can_split(const Layout&, const DataFile&) const override {
    return splitting_ == Splitting::kAnywhere;
  }
  [[nodiscard]] std::unique_ptr<RowReader> read(const Layout& layout, const Split& split,
                                                std::shared_ptr<InputFile> input,
                                                std::vector<size_t> wanted) const override {
    return read_(layout, split, std::move(input), wanted);
  }
  [[nodiscard]] std::string extension(const Layout&) const override { return {}; }
  [[nodiscard]] std::unique_ptr<RowWriter> write(const Layout& layout,
                                                 OutputFile& output) const override {
    return write_(layout, output);
  }

 private:
  std::string_view name_;
  Splitting splitting_;
  Read read_;
  Write write_;
};

}  // namespace skep::query
