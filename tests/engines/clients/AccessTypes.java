import java.util.*;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.*;

/** What Hive's 4.1 client is told that it may do with each kind of table. Argument: URI. */
public class AccessTypes extends Clients {
  static final int NONE = 1, READ = 2, READ_WRITE = 8;
  static HiveMetaStoreClient client;

  static Table get(String table, String capabilities) throws Exception {
    HiveMetaStoreClient.setProcessorCapabilities(capabilities.split(" "));
    return client.getTable("default", table);
  }

  static void expect(int access, String table, String capabilities) {
    check(table + " with " + capabilities, access, () -> (int) get(table, capabilities).getAccessType());
  }

  static void createView(String name, String type) throws Exception {
    Table view = newTable("default", name);
    view.setTableType(type);
    view.setViewOriginalText("select id from full_acid");
    view.setViewExpandedText(view.getViewOriginalText());
    client.createTable(view);
  }

  static void create() throws Exception {
    HiveMetaStoreClient.setProcessorCapabilities(new String[] {"HIVEMANAGEDINSERTWRITE", "HIVEFULLACIDWRITE"});
    client.createTable(newTable("default", "external", "EXTERNAL", "TRUE"));
    Table bucketed = newTable("default", "bucketed", "EXTERNAL", "TRUE");
    bucketed.getSd().setNumBuckets(4);
    bucketed.getSd().setBucketCols(list("id"));
    client.createTable(bucketed);
    client.createTable(newInsertOnlyTable("default", "insert_only"));
    client.createTable(newTable("default", "full_acid", "transactional", "true"));
    client.createTable(newTable("default", "demanding", "EXTERNAL", "TRUE", "OBJCAPABILITIES", "EXTREAD,EXTWRITE,SPECIAL"));
    createView("a_view", "VIRTUAL_VIEW");
    createView("materialized", "MATERIALIZED_VIEW");
  }

  static void external() {
    expect(READ_WRITE, "external", "EXTREAD EXTWRITE");
    expect(READ, "external", "EXTREAD");
    expect(NONE, "external", "OTHER");
    check("what writing needs", list("EXTWRITE"), () -> get("external", "EXTREAD").getRequiredWriteCapabilities());
    check("what reading needs", list("EXTREAD"), () -> get("external", "OTHER").getRequiredReadCapabilities());
    expect(READ_WRITE, "bucketed", "HIVEBUCKET2");
    expect(READ, "bucketed", "EXTREAD EXTWRITE");
    check("buckets shown", 4, () -> get("bucketed", "HIVEBUCKET2").getSd().getNumBuckets());
    check("buckets hidden", -1, () -> get("bucketed", "EXTREAD").getSd().getNumBuckets());
    check("buckets unmodified", 4, () -> get("bucketed", "EXTREAD ACCEPTS_UNMODIFIED_METADATA").getSd().getNumBuckets());
    expect(READ_WRITE, "demanding", "EXTREAD EXTWRITE SPECIAL");
    expect(READ, "demanding", "EXTREAD");
  }

  static void transactional() {
    Map.of("insert_only", "HIVEMANAGEDINSERT", "full_acid", "HIVEFULLACID").forEach((table, prefix) -> {
      for (String kind : list(prefix, "CONNECTOR")) {
        expect(READ_WRITE, table, kind + "WRITE");
        expect(READ, table, kind + "READ");
      }
      expect(NONE, table, "EXTREAD EXTWRITE");
      check("what reading " + table + " needs", true, () -> get(table, "EXTREAD").getRequiredReadCapabilities().contains(prefix + "READ"));
    });
    expect(NONE, "insert_only", "HIVEFULLACIDREAD HIVEFULLACIDWRITE");
    expect(NONE, "full_acid", "HIVEMANAGEDINSERTREAD HIVEMANAGEDINSERTWRITE");
  }

  static void views() {
    expect(READ, "a_view", "HIVESQL");
    expect(READ, "a_view", "CONNECTORREAD CONNECTORWRITE");
    expect(NONE, "a_view", "EXTREAD");
    expect(READ, "materialized", "HIVEMQT CONNECTORREAD");
    expect(READ, "materialized", "HIVEMQT HIVEFULLACIDREAD");
    expect(NONE, "materialized", "HIVEMQT");
    expect(NONE, "materialized", "CONNECTORREAD");
  }

  public static void main(String[] arguments) throws Exception {
    client = connect(arguments[0]);
    step("creating", AccessTypes::create);
    HiveMetaStoreClient.setProcessorCapabilities(null);
    check("no capabilities, no change", 4, () -> client.getTable("default", "bucketed").getSd().getNumBuckets());
    external();
    transactional();
    views();
    finish();
  }
}
