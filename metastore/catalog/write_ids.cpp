#include "catalog/write_ids.h"

#include "catalog/announce.h"
#include "catalog/txns.h"
#include "model/valid_lists.h"
#include "store/write_ids.h"

namespace skep::catalog {
namespace {

/// What the transaction `own_id` would see now; with 0, a reader outside any.
ValidList present_snapshot(const Snapshot& snapshot, std::int64_t own_id) {
  ValidList list{own_id > 0 ? own_id : store::read_counters(snapshot).last_txn_id};
  for (const store::TxnStatus& txn : store::uncommitted_statuses(snapshot)) {
    if (txn.state == hms::TxnState::OPEN && txn.id != own_id) list.open.emplace(txn.id, txn.id);
  }
  return list;
}

std::int64_t writer_of(const Snapshot& snapshot, const std::string& table, std::int64_t write_id) {
  for (const auto& write : store::doubtful_write_ids(snapshot, parse_full_name(table), 0)) {
    if (write.id == write_id) return write.txn_id;
  }
  fail(ErrorKind::kFailed, "invalid write id ", write_id, " for table ", table);
}

hms::TableValidWriteIds valid_for(const Snapshot& snapshot, const std::string& table,
                                  const ValidList& txns) {
  hms::TableValidWriteIds valid;
  valid.fullTableName = table;
  const TableName name = parse_full_name(table);
  const auto counter = store::find_write_counter(snapshot, name);
  std::vector<store::WriteId> unseen =
      store::doubtful_write_ids(snapshot, name, txns.first_unseen());
  if (!counter) return valid;
  std::erase_if(unseen, [&](const store::WriteId& write) {
    return !write.is_aborted && txns.sees(write.txn_id);
  });

  // The answer to one snapshot should not grow as later transactions write.
  valid.writeIdHighWaterMark = counter->last_write_id;
  while (!unseen.empty() && unseen.back().id == valid.writeIdHighWaterMark &&
         unseen.back().txn_id > txns.high_water_mark) {
    unseen.pop_back();
    --valid.writeIdHighWaterMark;
  }
  std::vector<bool> aborted;
  for (const store::WriteId& write : unseen) {
    valid.invalidWriteIds.push_back(write.id);
    aborted.push_back(write.is_aborted);
    if (!write.is_aborted && !valid.__isset.minOpenWriteId) valid.__set_minOpenWriteId(write.id);
  }
  valid.abortedBits = bit_set_bytes(aborted);
  return valid;
}

}  // namespace

std::vector<hms::TxnToWriteId> WriteIds::allocate(
    const Caller& /*caller*/, const hms::AllocateTableWriteIdsRequest& request) const {
  refuse_replication(request);
  const TableName table(request.dbName, request.tblName);
  return context_.store.write([&](Transaction& transaction) {
    transaction.sql.foresee([&] {
      if (!request.txnIds.empty()) store::find_txn(transaction, std::ranges::min(request.txnIds));
    });
    store::WriteCounter counter = require_write_counter(transaction, table);
    std::vector<hms::TxnToWriteId> allocated;
    store::EventDetails fresh;
    for (const std::int64_t txn_id : std::set(request.txnIds.begin(), request.txnIds.end())) {
      if (renew_txn(context_, transaction, txn_id).type == hms::TxnType::READ_ONLY) {
        fail(ErrorKind::kFailed, "Transaction txnid:", txn_id,
             " is read-only, and gets no write id");
      }
      auto write_id = store::find_write_id(transaction, counter.id, txn_id);
      if (!write_id || request.reallocate) {
        write_id = ++counter.last_write_id;
        store::insert_write_id(transaction, counter.id, {*write_id, txn_id});
        fresh.transaction_ids.push_back(txn_id);
        fresh.write_ids.push_back(*write_id);
      }
      allocated.emplace_back().txnId = txn_id;
      allocated.back().writeId = *write_id;
    }
    if (!fresh.write_ids.empty())
      Announcer(context_, transaction).about(event::kAllocateWriteId, table, fresh);
    return allocated;
  });
}

std::vector<hms::TableValidWriteIds> WriteIds::valid(
    const hms::GetValidWriteIdsRequest& request) const {
  const std::vector<std::string>& tables = request.fullTableNames;
  if (tables.empty()) return {};
  const auto answer = [&](const Snapshot& snapshot) {
    const ValidList txns =
        request.validTxnList.empty()
            ? present_snapshot(snapshot, request.__isset.writeId
                                             ? writer_of(snapshot, tables.front(), request.writeId)
                                             : 0)
            : ValidList::parse(request.validTxnList);
    std::vector<hms::TableValidWriteIds> answers;
    answers.reserve(tables.size());
    const auto of = [&](const std::string& table) { return valid_for(snapshot, table, txns); };
    snapshot.sql.for_each_foreseen(tables, of,
                                   [&](const std::string& table) { answers.push_back(of(table)); });
    return answers;
  };
  return request.validTxnList.empty() ? context_.store.read(answer) : context_.store.glance(answer);
}

std::int64_t WriteIds::last(const TableName& table) const {
  return context_.store.read([&](const Snapshot& snapshot) {
    return store::find_write_counter(snapshot, table).value_or(store::WriteCounter()).last_write_id;
  });
}

void WriteIds::seed(const Caller& /*caller*/, const TableName& table, std::int64_t id) const {
  context_.store.write([&](Transaction& transaction) {
    const store::WriteCounter counter = require_write_counter(transaction, table);
    check_seed(id, counter.last_write_id);
    store::set_last_write_id(transaction, counter.id, id);
  });
}

}  // namespace skep::catalog
