#include "query/handlers/hbase/gateway.h"

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <skep/hbase/Hbase.h>
#include <skep/wire/socket.h>
#include <thrift/TApplicationException.h>
#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/protocol/TCompactProtocol.h>
#include <thrift/transport/TBufferTransports.h>

#include "base/error.h"
#include "base/text.h"

namespace skep::query::hbase {
namespace {

namespace protocol = apache::thrift::protocol;
namespace transport = apache::thrift::transport;
using apache::thrift::TApplicationException;
using hbase_wire::HbaseClient;
using std::chrono::milliseconds;

constexpr std::uint32_t kBufferBytes = 64 * 1024;
constexpr std::int32_t kLargestCell = 256 * 1024 * 1024;
constexpr std::int32_t kLongestList = 4 * 1024 * 1024;
constexpr size_t kLongestCause = 400;

/// A socket that gives up waiting for an answer when its statement is cancelled.
class CancellableSocket final : public transport::TVirtualTransport<CancellableSocket> {
 public:
  CancellableSocket(const wire::Address& address, const Remote& remote)
      : TVirtualTransport(wire::no_size_limit()),
        socket_(address, remote.timeout),
        remote_(remote) {}

  [[nodiscard]] bool has_input() const { return socket_.has_input(); }

  std::uint32_t read(std::uint8_t* bytes, std::uint32_t size) {
    // An answer that comes within this is awaited, so that its scanner can be closed.
    constexpr milliseconds kSlice(1000);
    milliseconds left = remote_.timeout > milliseconds(0) ? remote_.timeout : milliseconds::max();
    for (;; left -= kSlice) {
      socket_.set_patience(std::min(left, kSlice));
      try {
        return socket_.read(bytes, size);
      } catch (const transport::TTransportException&) {
        if (socket_.has_input()) return socket_.read(bytes, size);  // It was not the time-out.
        remote_.execution->check_cancelled();
        if (left <= kSlice) throw;
      }
    }
  }

  void write(const std::uint8_t* bytes, std::uint32_t size) {
    socket_.set_patience(remote_.timeout);
    socket_.write(bytes, size);
  }

 private:
  wire::Socket socket_;
  const Remote& remote_;
};

[[noreturn]] void refuse_address() {
  fail(ErrorKind::kInvalidInput, kGatewayKey, " must be of the form HOST:PORT or ",
       "thrift://HOST:PORT?transport=framed&protocol=compact, with either option or none");
}

wire::Address address_of(std::string_view text) {
  text = absl::StripSuffix(absl::StripPrefix(absl::StripAsciiWhitespace(text), "thrift://"), "/");
  if (text.find_first_of(",@") != std::string_view::npos) refuse_address();
  const bool has_port = absl::StrContains(text, ':') && !text.ends_with(']');
  try {
    return wire::parse_addresses(absl::StrCat("thrift://", text, has_port ? "" : ":9090")).at(0);
  } catch (const Error&) {
    refuse_address();
  }
}

/// The gateway sends a whole stack trace.
std::string cause_of(std::string_view trace) {
  return printable(utf8_prefix(trace.substr(0, trace.find('\n')), kLongestCause));
}

Page read_page(HbaseClient& hbase, std::int32_t scanner, size_t most_rows, size_t most_bytes) {
  Page page;
  while (!page.is_last && page.rows.size() < most_rows && page.bytes < most_bytes) {
    const size_t asked = std::min(kMostAnswerRows, most_rows - page.rows.size());
    std::vector<hbase_wire::Row> rows;
    hbase.scannerGetList(rows, scanner, static_cast<std::int32_t>(asked));
    page.is_last = rows.size() < asked;
    page.add(std::move(rows));
  }
  return page;
}

}  // namespace

void Page::add(std::vector<hbase_wire::Row> more) {
  constexpr size_t kCellOverhead = 128;
  for (hbase_wire::Row& row : more) {
    bytes += row.key.size();
    for (const auto& [name, cell] : row.cells)
      bytes += kCellOverhead + name.size() + cell.value.size();
    rows.push_back(std::move(row));
  }
}

struct Gateway::Endpoint {
  explicit Endpoint(std::string_view text) {
    if (text.empty()) {
      fail(ErrorKind::kInvalidInput, "An HBase table needs the address of HBase's Thrift gateway. ",
           "Set ", kGatewayKey, " to its HOST:PORT, as a setting or as a table property");
    }
    const std::pair<std::string_view, std::string_view> halves =
        absl::StrSplit(text, absl::MaxSplits('?', 1));
    address = address_of(halves.first);
    for (const std::string_view option : absl::StrSplit(halves.second, '&', absl::SkipEmpty())) {
      if (option != "transport=framed" && option != "protocol=compact") refuse_address();
      (option == "transport=framed" ? is_framed : is_compact) = true;
    }
  }

  [[nodiscard]] std::shared_ptr<protocol::TProtocol> protocol_over(
      const std::shared_ptr<transport::TTransport>& socket) const {
    std::shared_ptr<transport::TTransport> buffer;
    if (is_framed) {
      buffer = std::make_shared<transport::TFramedTransport>(socket, wire::no_size_limit());
    } else {
      buffer = std::make_shared<transport::TBufferedTransport>(socket, kBufferBytes,
                                                               wire::no_size_limit());
    }
    if (is_compact)
      return std::make_shared<protocol::TCompactProtocol>(buffer, kLargestCell, kLongestList);
    return std::make_shared<protocol::TBinaryProtocol>(buffer, kLargestCell, kLongestList,
                                                       /*strict_read=*/true, /*strict_write=*/true);
  }

  wire::Address address;
  bool is_framed = false;
  bool is_compact = false;
};

struct Gateway::Connection {
  Connection(const Endpoint& endpoint, const Remote& remote)
      : socket(std::make_shared<CancellableSocket>(endpoint.address, remote)),
        client(endpoint.protocol_over(socket)) {}

  std::shared_ptr<CancellableSocket> socket;
  HbaseClient client;
};

Gateway::Gateway(Remote remote)
    : remote_(std::move(remote)), endpoint_(std::make_unique<Endpoint>(remote_.gateway)) {}

Gateway::~Gateway() = default;

std::string Gateway::name() const {
  return absl::StrCat("the HBase table ", remote_.table, " at ", endpoint_->address.uri);
}

void Gateway::connect() {
  remote_.execution->check_cancelled();
  if (connection_ != nullptr && !connection_->socket->has_input()) return;
  try {
    connection_ = std::make_unique<Connection>(*endpoint_, remote_);
  } catch (const transport::TTransportException& error) {
    fail(ErrorKind::kUnreachable, "Cannot reach HBase's gateway at ", endpoint_->address.uri, ": ",
         error.what());
  }
  remote_.execution->check_cancelled();  // Connecting may have taken long.
}

void Gateway::explain_failure(bool changes) {
  connection_.reset();
  const std::string& uri = endpoint_->address.uri;
  const std::string failed = absl::StrCat("A call on ", name(), " failed: ");
  const auto doubt_change = [&](const std::exception& cause) {
    if (!changes) return;
    fail(ErrorKind::kOutcomeUnknown, "A change to ", name(), " got no answer, and may have been ",
         "made, or may yet be: ", cause.what());
  };
  try {
    throw;
  } catch (const Error& cancellation) {
    doubt_change(cancellation);
    throw;
  } catch (const hbase_wire::Refusal& refusal) {
    fail(ErrorKind::kFailed, failed, cause_of(refusal.message));
  } catch (const hbase_wire::BadArgument& refusal) {
    fail(ErrorKind::kFailed, failed, cause_of(refusal.message));
  } catch (const hbase_wire::TableExists&) {
    fail(ErrorKind::kFailed, failed, "it exists already");
  } catch (const TApplicationException& error) {
    if (error.getType() != TApplicationException::UNKNOWN_METHOD)
      fail(ErrorKind::kFailed, failed, cause_of(error.what()));
    fail(ErrorKind::kUnsupported, "The server at ", uri, " is not the gateway that `hbase thrift` ",
         "starts. That of `hbase thrift2` is not supported");
  } catch (const apache::thrift::TException& error) {
    doubt_change(error);
    fail(ErrorKind::kUnreachable, "No answer from HBase's gateway at ", uri, ": ", error.what(),
         ". If it is running, check that ", kGatewayKey, " has its options, as in ", uri,
         "?transport=framed&protocol=compact, and that it uses neither HTTP nor Kerberos");
  }
}

template <class Call>
auto Gateway::ask(bool changes, const Call& call) {
  connect();
  try {
    return call(connection_->client);
  } catch (...) {
    explain_failure(changes);
  }
}

std::vector<std::string> Gateway::regions() {
  std::vector<hbase_wire::Region> regions;
  ask(false, [&](HbaseClient& hbase) { hbase.getTableRegions(regions, remote_.table); });
  std::vector<std::string> keys;
  keys.reserve(regions.size());
  for (hbase_wire::Region& region : regions) keys.push_back(std::move(region.first_key));
  return keys;
}

std::set<std::string> Gateway::families() {
  std::map<std::string, hbase_wire::Family> families;
  ask(false, [&](HbaseClient& hbase) { hbase.getColumnDescriptors(families, remote_.table); });
  std::set<std::string> names;
  for (const auto& [name, family] : families) names.emplace(absl::StripSuffix(name, ":"));
  return names;
}

void Gateway::create(const std::set<std::string>& families) {
  std::vector<hbase_wire::Family> described;
  for (const std::string& family : families) described.emplace_back().name = family + ':';
  ask(true, [&](HbaseClient& hbase) { hbase.createTable(remote_.table, described); });
}

void Gateway::remove() {
  ask(true, [&](HbaseClient& hbase) {
    if (hbase.isTableEnabled(remote_.table)) hbase.disableTable(remote_.table);
    hbase.deleteTable(remote_.table);
  });
}

Page Gateway::get(const std::vector<std::string>& keys, const std::vector<std::string>& columns) {
  std::vector<hbase_wire::Row> rows;
  ask(false,
      [&](HbaseClient& hbase) { hbase.getRowsWithColumns(rows, remote_.table, keys, columns); });
  Page page;
  page.add(std::move(rows));
  return page;
}

Page Gateway::scan(const hbase_wire::Scan& scan, size_t most_bytes) {
  return ask(false, [&](HbaseClient& hbase) {
    const std::int32_t scanner = hbase.scannerOpenWithScan(remote_.table, scan);
    try {
      Page page = read_page(hbase, scanner, scan.rows_per_fetch, most_bytes);
      hbase.scannerClose(scanner);
      return page;
    } catch (const hbase_wire::Refusal&) {
      hbase.send_scannerClose(scanner);  // Its answer must not hide the cause.
      throw;
    }
  });
}

void Gateway::put(const std::vector<hbase_wire::RowPut>& rows, std::int64_t time) {
  ask(true, [&](HbaseClient& hbase) { hbase.mutateRowsTs(remote_.table, rows, time); });
}

}  // namespace skep::query::hbase
