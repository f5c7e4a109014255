#include "query/files/files.h"

#include <algorithm>

#include "base/error.h"
#include "model/location.h"
#include "query/files/confinement.h"
#include "warehouse/volumes.h"
#include "warehouse/warehouse.h"

namespace skep::query {
namespace {

using Entry = FileSystem::Entry;
using Type = FileSystem::Type;

/// A place on a volume, which stays open for as long as this lives.
class Spot {
 public:
  Spot(Volumes& volumes, std::string location) : location_(std::move(location)) {
    Location parsed = Location::parse(location_);
    volumes.complete(parsed);
    opened_ = volumes.open(parsed);
    path_ = std::move(parsed.path);
  }

  [[nodiscard]] DataVolume& volume() const { return *opened_->volume; }
  [[nodiscard]] const std::string& path() const { return path_; }

  /// Returns `access()`, and says in a failure what was being done here.
  auto attempt(std::string_view action, const auto& access, std::string_view target = "") const {
    try {
      return access();
    } catch (const std::exception&) {
      opened_->rethrow(action, location_, target);
    }
  }

 private:
  std::string location_;
  std::string path_;
  std::shared_ptr<Volumes::Opened> opened_;
};

Type type_at(const Spot& spot) {
  return spot.attempt("look at", [&] { return spot.volume().type_of(spot.path()); });
}

class NamedInput final : public InputFile {
 public:
  NamedInput(Spot spot, std::int64_t size)
      : spot_(std::move(spot)),
        file_(spot_.attempt("read", [&] { return spot_.volume().open(spot_.path(), size); })) {}

  size_t read_at(std::int64_t offset, std::span<char> buffer) override {
    return spot_.attempt("read", [&] { return file_->read_at(offset, buffer); });
  }

 private:
  Spot spot_;
  std::unique_ptr<InputFile> file_;
};

class NamedOutput final : public OutputFile {
 public:
  explicit NamedOutput(Spot spot)
      : spot_(std::move(spot)),
        file_(spot_.attempt("write", [&] { return spot_.volume().create(spot_.path()); })) {}

  void write(std::string_view bytes) override {
    spot_.attempt("write", [&] { file_->write(bytes); });
  }
  [[nodiscard]] std::int64_t size() const override { return file_->size(); }
  void close() override {
    spot_.attempt("write", [&] { file_->close(); });
  }

 private:
  Spot spot_;
  std::unique_ptr<OutputFile> file_;
};

}  // namespace

std::int64_t total_size(std::span<const DataFile> files) {
  std::int64_t size = 0;
  for (const DataFile& file : files) size += file.size;
  return size;
}

std::string base_name(const std::string& location) {
  return location.substr(location.rfind('/') + 1);
}

class Files::Storage {
 public:
  Storage(const Settings& settings, bool is_confined)
      : warehouse(settings), volumes(settings, nullptr) {
    if (is_confined) confinement = std::make_unique<Confinement>(settings, warehouse.root());
  }

  /// Nothing if the location needs no check.
  [[nodiscard]] std::optional<std::string> confined_path(const std::string& location) const {
    return confinement && !location.empty() ? local_path(location) : std::nullopt;
  }

  void check(const std::string& location, local::LinkResolver& links) const {
    if (const auto path = confined_path(location)) confinement->check(*path, links);
  }

  void check_whole(const std::string& location, local::LinkResolver& links) const {
    if (const auto path = confined_path(location)) confinement->check_whole(*path, links);
  }

  Spot reach(const std::string& location) {
    local::LinkResolver links;
    return reach(location, links);
  }

  Spot reach(const std::string& location, local::LinkResolver& links) {
    check(location, links);
    return {volumes, location};
  }

  Warehouse warehouse;
  Volumes volumes;
  std::unique_ptr<const Confinement> confinement;
};

Files::Files(const Settings& settings, bool is_confined)
    : storage_(std::make_unique<Storage>(settings, is_confined)) {}

bool Files::is_confined() const { return storage_->confinement != nullptr; }

bool Files::allows(const std::string& location) const {
  const auto path = storage_->confined_path(location);
  local::LinkResolver links;
  return !path || storage_->confinement->allows(*path, links);
}

void Files::check_allowed(const std::string& location) const {
  local::LinkResolver links;
  storage_->check_whole(location, links);
}

std::string Files::admit(std::string_view text) const {
  std::string location = qualify(text);
  if (const auto path = storage_->confined_path(location))
    storage_->confinement->check_named(*path);
  return location;
}

Files::~Files() = default;

const Warehouse& Files::warehouse() const { return storage_->warehouse; }

std::string Files::qualify(std::string_view text) const { return warehouse().qualify(text); }

std::optional<std::string> Files::local_path(std::string_view location) {
  Location parsed = Location::parse(location);
  return is_local(parsed) ? std::optional(std::move(parsed.path)) : std::nullopt;
}

Type Files::type_of(const std::string& location) const {
  return type_at(storage_->reach(location));
}

std::vector<Entry> Files::entries(const std::string& location) const {
  const Spot spot = storage_->reach(location);
  auto found = spot.attempt("list", [&] { return spot.volume().entries(spot.path()); });
  std::ranges::sort(found, {}, &Entry::name);
  return found;
}

std::vector<DataFile> Files::data_files(const std::string& location) const {
  local::LinkResolver links;
  const Spot spot = storage_->reach(location, links);
  const Type type = type_at(spot);
  if (type == Type::kMissing) return {};
  storage_->check_whole(location, links);
  if (type == Type::kFile)
    return {
        {location, spot.attempt("look at", [&] { return spot.volume().size_of(spot.path()); })}};
  auto found =
      spot.attempt("list", [&] { return spot.volume().files_under(spot.path(), is_hidden); });
  std::ranges::sort(found, {}, &Entry::name);
  std::vector<DataFile> files;
  files.reserve(found.size());
  links = {};  // They may have changed during the listing.
  for (const Entry& entry : found) {
    files.push_back({child_location(location, entry.name), entry.size});
    storage_->check(files.back().location, links);  // DuckDB and Spark open them by themselves.
  }
  return files;
}

std::vector<std::string> Files::subdirectories(const std::string& location) const {
  std::vector<std::string> names;
  for (Entry& entry : entries(location)) {
    if (entry.type == Type::kDirectory && !is_hidden(entry)) names.push_back(std::move(entry.name));
  }
  return names;
}

std::shared_ptr<InputFile> Files::open(const DataFile& file) const {
  try {
    return std::make_shared<NamedInput>(storage_->reach(file.location), file.size);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kFailed || type_of(file.location) != Type::kMissing) throw;
    fail(ErrorKind::kFailed, file.location,
         " has gone since the statement began, perhaps because its table was overwritten or "
         "dropped; run the statement again");
  }
}

std::unique_ptr<OutputFile> Files::create(const std::string& location) const {
  return std::make_unique<NamedOutput>(storage_->reach(location));
}

void Files::create_directory(const std::string& location) const {
  const Spot spot = storage_->reach(location);
  spot.attempt("create", [&] { spot.volume().create_directory(spot.path()); });
}

void Files::remove(const std::string& location) const {
  const Spot spot = storage_->reach(location);
  spot.attempt("remove", [&] { spot.volume().remove(spot.path()); });
}

void Files::move(const DataFile& file, const std::string& target) const {
  if (!warehouse().is_one_volume(file.location, target))
    fail(ErrorKind::kFailed, "cannot move ", file.location, " to another file system");
  local::LinkResolver links;
  storage_->check(target, links);
  const Spot spot = storage_->reach(file.location, links);
  spot.attempt(
      "move",
      [&] { spot.volume().move_file(spot.path(), Location::parse(target).path, file.size); },
      target);
}

std::int64_t Files::copy(const DataFile& file, const std::string& target) const {
  constexpr std::int64_t kMostBytes = std::int64_t{8} << 20U;
  const auto input = open(file);
  const auto output = create(target);
  std::string buffer(static_cast<size_t>(std::clamp<std::int64_t>(file.size, 1, kMostBytes)), '\0');
  for (size_t count = 0; (count = input->read_at(output->size(), buffer)) > 0;)
    output->write(std::string_view(buffer).substr(0, count));
  output->close();
  return output->size();
}

}  // namespace skep::query
