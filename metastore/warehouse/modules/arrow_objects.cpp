#include <arrow/util/cancel.h>
#include <arrow/util/future.h>
#include <arrow/util/thread_pool.h>

#include <algorithm>
#include <cerrno>

#include "warehouse/modules.h"
#include "warehouse/modules/arrow_clients.h"
#include "warehouse/modules/arrow_results.h"

namespace skep {
namespace {

namespace fs = arrow::fs;

constexpr int kThreads = 32;
constexpr std::int64_t kMebibyte = std::int64_t{1} << 20U;
constexpr std::int64_t kLargestQuickCopy = 64 * kMebibyte;
/// S3 copies no more in one request, and Arrow does not copy in parts.
constexpr std::int64_t kLargestS3Copy = 5120 * kMebibyte;

class ObjectInput final : public InputFile {
 public:
  ObjectInput(std::shared_ptr<arrow::io::RandomAccessFile> file, std::int64_t size)
      : file_(std::move(file)), size_(size) {}

  size_t read_at(std::int64_t offset, std::span<char> buffer) override {
    const std::int64_t count = std::min<std::int64_t>(std::ssize(buffer), size_ - offset);
    if (count <= 0) return 0;
    if (checked(file_->ReadAt(offset, count, buffer.data())) != count)
      throw std::runtime_error("it ends before the size that it was listed with");
    return static_cast<size_t>(count);
  }

 private:
  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  std::int64_t size_;
};

class ObjectOutput final : public OutputFile {
 public:
  explicit ObjectOutput(std::shared_ptr<arrow::io::OutputStream> stream)
      : stream_(std::move(stream)) {}
  ObjectOutput(const ObjectOutput&) = delete;
  ObjectOutput& operator=(const ObjectOutput&) = delete;
  /// Arrow's own would complete the upload.
  ~ObjectOutput() override {
    if (!stream_->closed()) std::ignore = stream_->Abort();
  }

  void write(std::string_view bytes) override {
    check(stream_->Write(bytes));
    size_ += std::ssize(bytes);
    // Parts go out in the background, and would pile up in memory on a slow network.
    if (size_ - flushed_ < kLargestQuickCopy) return;
    check(stream_->Flush());
    flushed_ = size_;
  }

  [[nodiscard]] std::int64_t size() const override { return size_; }
  void close() override { check(stream_->Close()); }

 private:
  std::shared_ptr<arrow::io::OutputStream> stream_;
  std::int64_t size_ = 0;
  std::int64_t flushed_ = 0;
};

class ArrowObjectStore final : public ObjectStore {
 public:
  explicit ArrowObjectStore(const Bucket& bucket)
      : name_(bucket.name),
        is_s3_(std::holds_alternative<S3Access>(bucket.vendor)),
        timeout_(bucket.timeout),
        clients_(clients_for(bucket)),
        files_(clients_->usual.get()),
        threads_(checked(arrow::internal::ThreadPool::Make(kThreads))) {}

  FileSystem::Type type_of(const std::string& path) override {
    const auto look = [files = files_, key = key_of(path)] { return files->GetFileInfo(key); };
    return type_from(await(checked(threads_->Submit(look))));
  }

  std::optional<Listing> list(const std::string& directory, size_t most) override {
    fs::FileSelector selector;
    selector.base_dir = key_of(directory);
    selector.recursive = selector.allow_not_found = true;
    arrow::StopSource stop;
    ArrowThreads::stop_token() = stop.token();
    const fs::FileInfoGenerator next_page = files_->GetFileInfoGenerator(selector);
    ArrowThreads::stop_token() = arrow::StopToken::Unstoppable();
    Listing listing;
    while (listing.size() <= most) {
      // Only S3's listing comes page by page. The others may rightly take long.
      const fs::FileInfoVector page = is_s3_ ? await(next_page()) : checked(next_page().result());
      if (page.empty()) return listing;
      for (const fs::FileInfo& info : page) add(info, selector.base_dir + "/", listing);
    }
    stop.RequestStop();
    return std::nullopt;
  }

  std::string read(const std::string& file, size_t most) override {
    return read_start(*files_, key_of(file), most);
  }

  std::vector<FileSystem::Entry> entries(const std::string& directory) override {
    fs::FileSelector selector;
    selector.base_dir = key_of(directory);
    selector.allow_not_found = true;
    std::vector<FileSystem::Entry> found;
    for (const fs::FileInfo& info : checked(files_->GetFileInfo(selector)))
      found.push_back({info.base_name(), type_from(info), std::max<std::int64_t>(info.size(), 0)});
    return found;
  }

  std::int64_t size_of(const std::string& file) override {
    return checked(files_->GetFileInfo(key_of(file))).size();
  }

  std::unique_ptr<InputFile> open(const std::string& file, std::int64_t size) override {
    fs::FileInfo info(key_of(file), fs::FileType::File);
    info.set_size(size);
    return std::make_unique<ObjectInput>(checked(files_->OpenInputFile(info)), size);
  }

  std::unique_ptr<OutputFile> create(const std::string& file) override {
    return std::make_unique<ObjectOutput>(checked(files_->OpenOutputStream(key_of(file))));
  }

  void create_directory(const std::string& path) override {
    // Asked to make the parents too, Arrow would make the bucket, and write to every directory
    // above, where a policy may not allow it.
    if (path == "/") throw std::runtime_error("there is no bucket " + name_);
    const std::string parent = path.substr(0, std::max<size_t>(path.rfind('/'), 1));
    if (type_of(parent) == FileSystem::Type::kMissing) create_directory(parent);
    check(files_->CreateDir(key_of(path), /*recursive=*/false));
  }

  void copy_file(const std::string& source, const std::string& target, std::int64_t size) override {
    const auto& files = size <= kLargestQuickCopy ? clients_->usual : clients_->patient;
    if (!is_s3_ || size <= kLargestS3Copy) {
      check(files->CopyFile(key_of(source), key_of(target)));
      return;
    }
    const auto input = checked(files->OpenInputStream(key_of(source)));
    const auto output = checked(files->OpenOutputStream(key_of(target)));
    try {
      for (std::int64_t left = size; left > 0;) {
        const auto piece = checked(input->Read(kLargestQuickCopy));
        if (piece->size() == 0) throw std::runtime_error(source + " changed while it was copied");
        check(output->Write(piece));
        left -= piece->size();
      }
    } catch (const std::runtime_error&) {
      std::ignore = output->Abort();
      throw;
    }
    check(output->Close());
  }

  void remove_file(const std::string& path) override { check(files_->DeleteFile(key_of(path))); }

  void remove_directory(const std::string& path) override {
    if (path == "/") throw std::runtime_error("it is a whole bucket");
    const arrow::Status status = files_->DeleteDir(key_of(path));
    if (arrow::internal::ErrnoFromStatus(status) != ENOENT) check(status);
    if (is_s3_ && type_of(path) == FileSystem::Type::kDirectory && list(path, 0))
      remove_remains(key_of(path));
  }

 private:
  static void add(const fs::FileInfo& info, const std::string& prefix, Listing& listing) {
    if (!info.path().starts_with(prefix) || info.path() == prefix) return;
    std::string name = info.path().substr(prefix.size());
    if (info.IsDirectory()) {
      if (name.ends_with('/')) name.pop_back();
      listing.try_emplace(std::move(name), Object{.is_directory = true});
    } else {
      listing[name] = {false, info.size(), info.mtime().time_since_epoch().count()};
    }
  }

  /// Google's and Azure's libraries take no time-out, so a read is given up from outside. A change
  /// never is: it might take effect later.
  template <class Value>
  [[nodiscard]] Value await(const arrow::Future<Value>& future) const {
    if (!future.Wait(std::chrono::duration<double>(timeout_ * 3).count()))
      throw std::runtime_error("the store does not answer");
    return checked(future.result());
  }

  /// A store with real directories, such as SeaweedFS, keeps one whose marker was deleted before
  /// its files. It shows in no deep listing, but engines find it and will not create a table there.
  void remove_remains(const std::string& key) {
    fs::FileSelector selector;
    selector.base_dir = key;
    selector.allow_not_found = true;
    for (const fs::FileInfo& inside : checked(files_->GetFileInfo(selector))) {
      if (inside.IsDirectory()) remove_remains(inside.path());
    }
    selector.recursive = true;
    if (!checked(files_->GetFileInfo(selector)).empty()) return;
    check(files_->CreateDir(key, /*recursive=*/false));
    check(files_->DeleteDir(key));
  }

  [[nodiscard]] std::string key_of(const std::string& path) const {
    return path == "/" ? name_ : name_ + path;
  }

  std::string name_;
  bool is_s3_;
  std::chrono::milliseconds timeout_;
  std::shared_ptr<ArrowClients> clients_;
  fs::FileSystem* files_;
  /// Its own, so that a silent bucket holds up no other.
  std::shared_ptr<arrow::internal::ThreadPool> threads_;
};

}  // namespace
}  // namespace skep

skep::ObjectStore* skep_open_object_store(const skep::Bucket& bucket) {
  return new skep::ArrowObjectStore(bucket);
}
