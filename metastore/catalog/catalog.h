#pragma once

#include "catalog/catalogs.h"
#include "catalog/constraints.h"
#include "catalog/context.h"
#include "catalog/databases.h"
#include "catalog/events.h"
#include "catalog/functions.h"
#include "catalog/grants.h"
#include "catalog/locks.h"
#include "catalog/partitions.h"
#include "catalog/roles.h"
#include "catalog/statistics.h"
#include "catalog/tables.h"
#include "catalog/trash.h"
#include "catalog/txns.h"
#include "catalog/views.h"
#include "catalog/write_ids.h"

namespace skep::catalog {

/// The rules of the metastore, by subject. Thread-safe, and any number of processes may each have
/// one over the same store. An operation that throws has changed nothing.
class Catalog {
 public:
  /// The store and the warehouse must outlive it.
  Catalog(const Settings& settings, store::Store& store, const Warehouse& warehouse);
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;
  ~Catalog() = default;

  const Context context;
  const Catalogs catalogs{context};
  const Databases databases{context};
  const Tables tables{context};
  const Partitions partitions{context};
  const Statistics statistics{context};
  const Functions functions{context};
  const Constraints constraints{context};
  const MaterializedViews views{context};
  const Locks locks{context};
  const Txns txns{context};
  const WriteIds write_ids{context};
  const Events events{context};
  const Roles roles{context};
  const Grants grants{context};
  const Trash trash{context};
};

}  // namespace skep::catalog
