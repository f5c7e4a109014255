#pragma once

#include <deque>
#include <future>
#include <set>

#include "transfer/peer.h"

namespace skep::transfer {

/// What a source has of a table, but for its partitions. A part that could not be read throws when
/// it is taken, and those after it must then be left alone.
struct TableReading {
  std::shared_future<TableState> state;
  std::shared_future<Named<ConstraintColumns>> constraints;
  Named<std::shared_future<Named<Statistic>>> statistics;  ///< By engine.
};

/// Reads a few tables ahead, each on a connection of its own. A table takes seven calls, and
/// waiting for them is most of the time that a catalog of small tables takes.
class TableReader {
 public:
  TableReader(const Peer& source, std::vector<TableName> names, std::set<std::string> engines);

  /// Once for each of the names, in their order.
  TableReading next();

 private:
  void start_one();
  [[nodiscard]] TableReading read(Peer& peer, const TableName& name) const;

  std::vector<TableName> names_;
  std::set<std::string> engines_;
  std::deque<Peer> peers_;
  size_t started_ = 0;
  std::deque<std::future<TableReading>> ahead_;  ///< Last, since its threads use the others.
};

}  // namespace skep::transfer
