#include "transfer/table_reader.h"

namespace skep::transfer {
namespace {

constexpr size_t kConnections = 4;

/// Runs `read` at once, and keeps what it gives or throws. Clears `is_well` if it throws.
template <class Read>
auto outcome_of(const Read& read, bool& is_well) {
  std::promise<std::invoke_result_t<Read>> outcome;
  try {
    if (is_well) outcome.set_value(read());
  } catch (...) {
    outcome.set_exception(std::current_exception());
    is_well = false;
  }
  return outcome.get_future().share();
}

}  // namespace

TableReader::TableReader(const Peer& source, std::vector<TableName> names,
                         std::set<std::string> engines)
    : names_(std::move(names)), engines_(std::move(engines)) {
  while (peers_.size() < std::min(kConnections, names_.size())) peers_.push_back(source.another());
  while (started_ < peers_.size()) start_one();
}

TableReading TableReader::next() {
  TableReading table = ahead_.front().get();
  ahead_.pop_front();
  if (started_ < names_.size()) start_one();
  return table;
}

void TableReader::start_one() {
  ahead_.push_back(std::async(std::launch::async, [this, position = started_++] {
    return read(peers_[position % peers_.size()], names_[position]);
  }));
}

TableReading TableReader::read(Peer& peer, const TableName& name) const {
  bool is_well = true;
  TableReading table;
  table.state = outcome_of([&] { return peer.table(name.database.name, name.name); }, is_well);
  table.constraints = outcome_of([&] { return peer.constraints(name); }, is_well);
  if (!is_well) return table;
  const Names columns = table.state.get().column_names();
  for (const std::string& engine : engines_) {
    table.statistics[engine] =
        outcome_of([&] { return peer.statistics(name, {}, columns, engine); }, is_well);
  }
  return table;
}

}  // namespace skep::transfer
