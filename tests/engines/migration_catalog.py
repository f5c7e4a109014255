"""Adds to a metastore what no engine makes, and reads one whole, through Hive's Python client."""

import contextlib
import copy
import hashlib

from hive_metastore import ThriftHiveMetastore
from hive_metastore import ttypes as hms
from thrift.protocol.TBinaryProtocol import TBinaryProtocolAccelerated
from thrift.Thrift import TMessageType, TType
from thrift.transport import TSocket, TTransport

BATCH = 1000
USER, ROLE = hms.PrincipalType.USER, hms.PrincipalType.ROLE
SET_BY_HIVE = {"createTime", "grantTime", "materializationTime", "writeId"}
FILE_COUNTS = {"numFiles", "totalSize", "numFilesErasureCoded"}
IDS = {"id", "accessType"}
# Hive 2 leaves these out, where Skep fills in what later versions take for granted.
AFTER_HIVE_2 = {"catName", "catalogName", "ownerType", "writeId"}


@contextlib.contextmanager
def connect(port):
    transport = TTransport.TBufferedTransport(TSocket.TSocket("127.0.0.1", port), 1 << 16)
    transport.open()
    try:
        yield ThriftHiveMetastore.Client(TBinaryProtocolAccelerated(transport))
    finally:
        transport.close()


def get_table(client, database, name):
    capabilities = hms.ClientCapabilities([hms.ClientCapability.INSERT_ONLY_TABLES])
    try:
        return client.get_table_req(hms.GetTableRequest(database, name, capabilities)).table
    except ThriftHiveMetastore.TApplicationException:  # Hive 2 knows no such capability.
        return client.get_table(database, name)


def add_partitions(client, database, name, count):
    """They share the directories of those that the table has, or Hive would be timed on mkdir."""
    models = client.get_partitions(database, name, -1)
    for first in range(len(models), count, BATCH):
        batch = []
        for number in range(first, min(first + BATCH, count)):
            batch.append(copy.copy(models[number % len(models)]))
            batch[-1].values = [str(number)]
        client.add_partitions(batch)


def add_statistics(client, database, table, engine, partition=None):
    data = hms.ColumnStatisticsData(longStats=hms.LongColumnStatsData(1, 9, 0, 4))
    about = hms.ColumnStatisticsDesc(partition is None, database, table, partition)
    statistics = hms.ColumnStatistics(about, [hms.ColumnStatisticsObj("id", "int", data)])
    statistics.engine = engine
    snapshot = f"{database}.{table}:1:{2**63 - 1}::"
    client.set_aggr_stats_for(
        hms.SetPartitionsStatsRequest([statistics], False, 1, snapshot, engine)
    )


def add_keys_and_grants(client):
    flags = {"enable_cstr": False, "validate_cstr": False, "rely_cstr": True}
    key = hms.SQLPrimaryKey("shop", "customers", "id", 1, "customers_pk", **flags)
    client.add_primary_key(hms.AddPrimaryKeyRequest([key]))
    parent, child = ("shop", "customers", "id"), ("shop", "orders", "id")
    foreign = hms.SQLForeignKey(*parent, *child, 1, 0, 0, "orders_fk", **flags)
    client.add_foreign_key(hms.AddForeignKeyRequest([foreign]))
    client.create_role(hms.Role("readers", 0, "etl"))
    client.grant_role("readers", "analyst", USER, "etl", USER, True)
    kinds = hms.HiveObjectType
    objects = [
        hms.HiveObjectRef(kinds.GLOBAL),
        hms.HiveObjectRef(kinds.DATABASE, "shop"),
        hms.HiveObjectRef(kinds.TABLE, "shop", "orders"),
        hms.HiveObjectRef(kinds.PARTITION, "shop", "orders", ["a/b"]),
        hms.HiveObjectRef(kinds.COLUMN, "shop", "orders", None, "id"),
        hms.HiveObjectRef(kinds.COLUMN, "shop", "orders", ["a/b"], "id"),
    ]
    info = hms.PrivilegeGrantInfo("SELECT", 0, "etl", USER, False)
    grants = [hms.HiveObjectPrivilege(each, "readers", ROLE, info) for each in objects]
    client.grant_privileges(hms.PrivilegeBag(grants))


def add_hive_4_objects(client, directory):
    column, flags = ("hive", "shop", "orders", "id"), (True, False, True)
    unique = hms.SQLUniqueConstraint(*column, 1, "orders_uk", *flags)
    client.add_unique_constraint(hms.AddUniqueConstraintRequest([unique]))
    not_null = hms.SQLNotNullConstraint(*column, "orders_nn", *flags)
    client.add_not_null_constraint(hms.AddNotNullConstraintRequest([not_null]))
    default = hms.SQLDefaultConstraint(*column, "7", "orders_dc", *flags)
    client.add_default_constraint(hms.AddDefaultConstraintRequest([default]))
    check = hms.SQLCheckConstraint(*column, "id > 0", "orders_cc", *flags)
    client.add_check_constraint(hms.AddCheckConstraintRequest([check]))
    add_statistics(client, "shop", "customers", "impala")
    add_statistics(client, "shop", "ledger", "hive")
    add_statistics(client, "shop", "journal", "hive", "day=mon")

    view = get_table(client, "shop", "customers")
    view.tableName, view.tableType, view.sd.location = "by_customer", "MATERIALIZED_VIEW", None
    view.parameters, view.viewOriginalText = {}, "SELECT * FROM shop.ledger"
    view.creationMetadata = hms.CreationMetadata("hive", "shop", view.tableName, {"shop.ledger"})
    client.create_table(view)
    client.create_catalog(
        hms.CreateCatalogRequest(hms.Catalog("lake", "", f"file:{directory}/lake"))
    )
    places = {"locationUri": f"file:{directory}/e", "managedLocationUri": f"file:{directory}/m"}
    client.create_database(hms.Database("zoned", parameters={}, catalogName="hive", **places))


def add_leftovers(client, is_hive_4):
    """Returns what an import of the databases `odd*` must name as not copied."""
    client.create_database(hms.Database("odd", parameters={}, catalogName="hive"))
    table = get_table(client, "shop", "visits")
    table.dbName, table.sd.location = "odd", None
    if not is_hive_4:
        table.parameters = {"EXTERNAL": "TRUE", "external.table.purge": "true"}
        client.create_table(table)
        table.tableName, table.parameters = "acid", {"transactional": "true"}
        table.sd.bucketCols, table.sd.numBuckets = ["id"], 2
        client.create_table(table)
        return ["parameter external.table.purge of table odd.visits", "table odd.acid"]
    table.parameters = {"transactional": "true"}
    client.create_table(table)
    txns = client.open_txns(hms.OpenTxnRequest(2, "etl", "localhost")).txn_ids
    client.allocate_table_write_ids(hms.AllocateTableWriteIdsRequest("odd", "visits", txns))
    client.create_stored_procedure(hms.StoredProcedure("tidy", "odd", "hive", "etl", "BEGIN END"))
    create_connector(client, hms.DataConnector("far", "mysql", "jdbc:mysql://127.0.0.1:1"))
    remote = {"type": hms.DatabaseType.REMOTE, "connector_name": "far", "remote_dbname": "far"}
    client.create_database(hms.Database("odd_remote", parameters={}, catalogName="hive", **remote))
    return [
        "data connector far",
        "open writes to table odd.visits",
        "remote database odd_remote",
        "stored procedure odd.tidy",
    ]


def create_connector(client, connector):
    """This client has the call of Hive 4.0.0. That of 4.0.1 wraps the connector in a request."""
    output = client._oprot
    output.writeMessageBegin("create_dataconnector_req", TMessageType.CALL, 0)
    output.writeFieldBegin("request", TType.STRUCT, 1)
    ThriftHiveMetastore.create_dataconnector_args(connector).write(output)
    output.writeFieldStop()
    output.trans.flush()
    client.recv_create_dataconnector()


def plain(value, ignored):
    """As dictionaries and lists, without what is unset or `ignored`."""
    if value is None or isinstance(value, (str, int, float, bytes)):
        return value
    if isinstance(value, (list, tuple)):
        return [plain(item, ignored) for item in value]
    if isinstance(value, (set, frozenset)):
        return sorted(value)
    items = value.items() if isinstance(value, dict) else vars(value).items()
    return {k: plain(v, ignored) for k, v in sorted(items) if v is not None and k not in ignored}


class Dump:
    """Every object of the default catalog by name. Most partitions are held as digests."""

    def __init__(self, port, is_hive_2, is_original):
        self.is_original = is_original
        self.is_hive_2, self.exact, self.exported = is_hive_2, {}, {}
        self.ignored = IDS | AFTER_HIVE_2 if is_hive_2 else IDS
        with connect(port) as self.client:
            for database in self.client.get_all_databases():
                definition = self.client.get_database(database)
                if is_hive_2:
                    definition.type = None
                self.keep(database, definition)
                for table in self.client.get_all_tables(database):
                    self.read_table(database, table)
            for function in self.client.get_all_functions().functions or []:
                self.keep(f"function {function.functionName}", function)
            self.read_access()
            if not is_hive_2:
                self.keep("lake", self.client.get_catalog(hms.GetCatalogRequest("lake")))
                self.keep("lake's default", self.client.get_database("@lake#default"))

    def keep(self, name, value):
        self.exact[name] = plain(value, self.ignored)
        self.exported[name] = plain(value, self.ignored | SET_BY_HIVE | FILE_COUNTS)

    def keep_sorted(self, name, values):
        self.keep(
            name, sorted(values or [], key=lambda v: repr(plain(v, self.ignored | SET_BY_HIVE)))
        )

    def read_access(self):
        roles = sorted(self.client.get_role_names())
        self.keep("roles", roles)
        held = self.client.list_roles("analyst", USER)
        self.keep_sorted("analyst's", [role for role in held if role.roleName != "public"])
        request = hms.GetPrincipalsInRoleRequest("readers")
        self.keep_sorted("readers", self.client.get_principals_in_role(request).principalGrants)
        grants = self.client.list_privileges(None, None, hms.HiveObjectRef())
        self.keep_sorted("grants", [grant for grant in grants if grant.principalName != "admin"])

    def read_table(self, database, name):
        client, label = self.client, f"{database}.{name}"
        table = get_table(client, database, name)
        for source in getattr(table.creationMetadata, "sourceTables", None) or []:
            source.table = source.table.tableName
        if table.parameters.get("transactional") == "true":
            self.keep(
                f"{label} writes", client.get_valid_write_ids(hms.GetValidWriteIdsRequest([label]))
            )
        self.keep(label, self.as_copied(table, table))
        self.read_constraints(database, name)
        columns = [column.name for column in table.sd.cols]
        for engine in ["hive"] if self.is_hive_2 else ["hive", "impala"]:
            request = hms.TableStatsRequest(database, name, columns, engine=engine)
            self.keep_sorted(
                f"{label} for {engine}", client.get_table_statistics_req(request).tableStats
            )
        names = (
            sorted(client.get_partition_names(database, name, -1)) if table.partitionKeys else []
        )
        for first in range(0, len(names), BATCH):
            batch = names[first : first + BATCH]
            for partition in client.get_partitions_by_names(database, name, batch):
                self.as_copied(table, partition)
                self.keep_partition(f"{label} {partition.values}", partition, is_brief=first > 0)
            request = hms.PartitionsStatsRequest(database, name, columns, batch, engine="hive")
            for owner, statistics in client.get_partitions_statistics_req(
                request
            ).partStats.items():
                self.keep_sorted(f"{label} {owner} for hive", statistics)

    def as_copied(self, table, owner):
        """Skep never calls a transactional table's statistics accurate, nor may an export."""
        if self.is_original and table.parameters.get("transactional") == "true":
            owner.parameters.pop("COLUMN_STATS_ACCURATE", None)
        return owner

    def keep_partition(self, name, partition, is_brief):
        exact = plain(partition, self.ignored)
        exported = {key: value for key, value in exact.items() if key not in SET_BY_HIVE}
        exported["parameters"] = plain(partition.parameters, FILE_COUNTS)
        for objects, value in (self.exact, exact), (self.exported, exported):
            objects[name] = hashlib.sha1(repr(value).encode()).digest() if is_brief else value

    def read_constraints(self, database, name):
        if self.is_hive_2:
            request = hms.ForeignKeysRequest(None, None, database, name)
            kinds = vars(self.client.get_foreign_keys(request))
            kinds |= vars(self.client.get_primary_keys(hms.PrimaryKeysRequest(database, name)))
        else:
            request = hms.AllTableConstraintsRequest(database, name, "hive")
            kinds = vars(self.client.get_all_table_constraints(request).allTableConstraints)
        for kind, constraints in kinds.items():
            self.keep_sorted(f"{database}.{name} {kind}", constraints)
