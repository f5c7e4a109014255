package org.apache.hadoop.hive.metastore.client;

import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf.ConfVars;
import org.apache.hadoop.hive.metastore.minihms.AbstractMetaStoreService;

/** Hides Hive's class of this name, so that each test class gets a server from run_hive_tests.py. */
public final class MetaStoreFactoryForTests {
  /** The tests count on these limits. */
  static final Map<String, String> LIMITS = Map.of(
      "metastore.batch.retrieve.max", "2",
      "metastore.batch.retrieve.table.partition.max", "2",
      "metastore.limit.partition.request", "100");

  static class Service extends AbstractMetaStoreService {
    Service() {
      super(MetastoreConf.newMetastoreConf());
    }

    @Override
    public void start(Map<ConfVars, String> known, Map<String, String> others) throws Exception {
      Map<String, String> settings = new TreeMap<>(LIMITS);
      known.forEach((key, value) -> settings.put(key.getVarname(), value));
      settings.putAll(others);
      Configuration client = getConf();
      settings.forEach(client::set);
      Runner.startServer(settings).forEach(client::set);
      // The tests look for the trash in the server's home, which holds its warehouse.
      System.setProperty("user.home", new Path(client.get("metastore.warehouse.dir")).getParent().toUri().getPath());
      // Hive gives each class a JVM of its own, so none expects what another left here.
      HiveMetaStoreClient.setProcessorCapabilities(null);
      HiveMetaStoreClient.setProcessorIdentifier(null);
      start();
    }
  }

  public static List<Object[]> getMetaStores() {
    return Collections.singletonList(new Object[] {"Remote", new Service()});
  }
}
