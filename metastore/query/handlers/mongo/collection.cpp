#include "query/handlers/mongo/collection.h"

#include <absl/strings/escaping.h>

#include <atomic>
#include <chrono>
#include <future>
#include <thread>

#include "base/error.h"
#include "base/masking.h"
#include "base/text.h"

namespace skep::query::mongo {
namespace {

template <class T>
using Held = std::unique_ptr<T, void (*)(T*)>;

constexpr const char* kListed = "cursor.firstBatch.0";

class Reply {
 public:
  Reply() { bson_init(&bson); }
  Reply(const Reply&) = delete;
  Reply& operator=(const Reply&) = delete;
  ~Reply() { bson_destroy(&bson); }

  [[nodiscard]] std::optional<bson_iter_t> find(const std::string& path) const {
    bson_iter_t start;
    bson_iter_t found;
    if (!bson_iter_init(&start, &bson) || !bson_iter_find_descendant(&start, path.c_str(), &found))
      return std::nullopt;
    return found;
  }

  bson_t bson{};
  bson_error_t error{};
};

}  // namespace

/// The driver's calls, which block.
class Collection::Link {
 public:
  explicit Link(Address address) : address_(std::move(address)) {}

  std::optional<std::string> uuid() {
    Reply reply;
    list(false, reply);
    if (!reply.find(kListed)) return std::nullopt;
    std::optional<bson_iter_t> found = reply.find(absl::StrCat(kListed, ".info.uuid"));
    if (!found || !BSON_ITER_HOLDS_BINARY(&*found)) return "";
    const auto& bytes = bson_iter_value(&*found)->value.v_binary;
    return absl::BytesToHexString({reinterpret_cast<const char*>(bytes.data), bytes.data_len});
  }

  bool is_missing() {
    Reply reply;
    list(true, reply);
    return !reply.find(kListed);
  }

  /// `create` or `drop`.
  void change(std::string_view verb) {
    Reply reply;
    run({verb, text_value(address_.collection)}, reply);
  }

  void find(const Document& filter, const Document& options) {
    cursor_.reset(
        mongoc_collection_find_with_opts(collection(), filter.get(), options.get(), nullptr));
  }

  DocumentRun next() {
    DocumentRun documents;
    while (cursor_ && !documents.is_full()) {
      const bson_t* document = nullptr;
      bson_error_t error{};
      if (mongoc_cursor_next(cursor_.get(), &document)) {
        documents.add(*document);
      } else if (mongoc_cursor_error(cursor_.get(), &error)) {
        raise(error);
      } else {
        cursor_.reset();
      }
    }
    return documents;
  }

  /// Connects and logs in, if that is still to do.
  void ping() {
    Reply reply;
    run({"ping", long_value(1)}, reply);
  }

  /// Before `insert`, on the statement's thread, which may give up before the other has begun.
  void expect_answer_for(size_t documents) { unanswered_ = documents; }

  /// Thread-safe. Throws `error` with what became of the documents, unless none can have gone in.
  void raise_if_written(const Error& error) const {
    const size_t unanswered = unanswered_;  // First, as `insert` sets it last.
    const std::int64_t inserted = inserted_;
    if (unanswered == 0 && inserted == 0) return;
    fail(ErrorKind::kOutcomeUnknown, error.what(), "; at least ", inserted, " row(s) were inserted",
         unanswered == 0
             ? ""
             : absl::StrCat(", and up to ", unanswered, " more may have been, or may yet be"));
  }

  void insert(const DocumentRun& documents) {
    const Held<mongoc_write_concern_t> concern(
        mongoc_write_concern_copy(mongoc_collection_get_write_concern(collection())),
        mongoc_write_concern_destroy);
    if (!mongoc_write_concern_is_acknowledged(concern.get()))
      mongoc_write_concern_set_w(concern.get(), 1);
    const Document options;
    mongoc_write_concern_append(concern.get(), options.get());
    const Held<mongoc_bulk_operation_t> bulk(
        mongoc_collection_create_bulk_operation_with_opts(collection(), options.get()),
        mongoc_bulk_operation_destroy);

    const Document unchecked("validate", bool_value(false));
    Reply reply;
    for (size_t i = 0; i < documents.size(); ++i) {
      bson_t document;
      bson_init_static(&document, documents.at(i).data(), documents.at(i).size());
      if (!mongoc_bulk_operation_insert_with_opts(bulk.get(), &document, unchecked.get(),
                                                  &reply.error))
        raise(reply.error);
    }
    const bool is_done = mongoc_bulk_operation_execute(bulk.get(), &reply.bson, &reply.error) != 0;
    if (const auto count = reply.find("nInserted")) inserted_ += bson_iter_as_int64(&*count);
    // A refused document ends the run. Any other failure leaves its rest in doubt.
    if (is_done || reply.find("writeErrors.0")) unanswered_ = 0;
    if (!is_done) raise(reply.error);
  }

 private:
  /// With a `mongodb+srv` address, making a client already asks the name server.
  mongoc_collection_t* collection() {
    if (collection_) return collection_.get();
    bson_error_t error{};
    client_.reset(mongoc_client_new_from_uri_with_error(address_.uri.get(), &error));
    if (!client_) raise(error);
    mongoc_client_set_error_api(client_.get(), MONGOC_ERROR_API_VERSION_2);
    collection_.reset(mongoc_client_get_collection(client_.get(), address_.database.c_str(),
                                                   address_.collection.c_str()));
    return collection_.get();
  }

  void list(bool is_name_only, Reply& reply) {
    run(Document("listCollections", long_value(1))
            .add("filter", Document("name", text_value(address_.collection)))
            .add("nameOnly", bool_value(is_name_only))
            .add("authorizedCollections", bool_value(is_name_only)),
        reply);
  }

  void run(const Document& command, Reply& reply) {
    if (!mongoc_collection_command_simple(collection(), command.get(), nullptr, &reply.bson,
                                          &reply.error))
      raise(reply.error);
  }

  [[noreturn]] void raise(const bson_error_t& error) const {
    const std::string cause = printable(masked_text(&error.message[0]));
    if (error.domain == MONGOC_ERROR_SERVER_SELECTION || error.domain == MONGOC_ERROR_STREAM) {
      fail(ErrorKind::kFailed, address_.server,
           " cannot be reached, or did not answer within skep.handler.timeout: ", cause);
    }
    fail(ErrorKind::kFailed, address_.server, ", collection ", address_.database, ".",
         address_.collection, ": ", cause);
  }

  Address address_;
  std::atomic<std::int64_t> inserted_ = 0;
  std::atomic<size_t> unanswered_ = 0;
  Held<mongoc_client_t> client_{nullptr, mongoc_client_destroy};
  Held<mongoc_collection_t> collection_{nullptr, mongoc_collection_destroy};
  Held<mongoc_cursor_t> cursor_{nullptr, mongoc_cursor_destroy};
};

/// The driver cannot be interrupted, so it works on a thread of its own. Once the statement is
/// cancelled that thread is left with the link, until the server answers or the timeout ends.
template <class Work>
auto Collection::wait_for(Work work) {
  constexpr std::chrono::milliseconds kGlance(50);
  execution_.check_cancelled();
  std::packaged_task<std::invoke_result_t<Work, Link&>(Link&)> task(std::move(work));
  auto result = task.get_future();
  std::thread worker([task = std::move(task), link = link_]() mutable { task(*link); });
  try {
    while (result.wait_for(kGlance) != std::future_status::ready) execution_.check_cancelled();
  } catch (const Error&) {
    worker.detach();
    throw;
  }
  worker.join();
  return result.get();
}

Collection::Collection(const Address& address, const Execution& execution)
    : link_(std::make_shared<Link>(address)), execution_(execution) {}

std::optional<std::string> Collection::uuid() {
  return wait_for([](Link& link) { return link.uuid(); });
}

bool Collection::is_missing() {
  return wait_for([](Link& link) { return link.is_missing(); });
}

void Collection::create() {
  wait_for([](Link& link) { link.change("create"); });
}

void Collection::drop() {
  wait_for([](Link& link) { link.change("drop"); });
}

void Collection::find(const Document& filter, const Document& options) {
  wait_for([=](Link& link) { link.find(filter, options); });
}

DocumentRun Collection::next() {
  return wait_for([](Link& link) { return link.next(); });
}

void Collection::insert(DocumentRun documents) {
  try {
    // Apart, or a thread that was left while it connected would go on to send.
    wait_for([](Link& link) { link.ping(); });
    execution_.check_cancelled();
    link_->expect_answer_for(documents.size());
    wait_for([run = std::move(documents)](Link& link) { link.insert(run); });
  } catch (const Error& error) {
    link_->raise_if_written(error);
    throw;
  }
}

}  // namespace skep::query::mongo
