import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.thrift.ThriftServer;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Runs HBase on local files, with three gateways: a plain one, a framed and compact one, and one
 * for the second Thrift interface. The first argument is a port where each connection gives one
 * command to HBase's own client, and the others are the gateways' ports. Bytes are in hexadecimal.
 */
public class MiniHBase {
  private static final HBaseTestingUtility HBASE = new HBaseTestingUtility();

  public static void main(String[] ports) throws Exception {
    Configuration site = HBASE.getConfiguration();
    site.setBoolean("hbase.unsafe.stream.capability.enforce", false);
    site.set("hbase.wal.provider", "filesystem");
    site.setInt("hbase.thrift.info.port", -1);
    HBASE.startMiniZKCluster();
    HBASE.startMiniHBaseCluster();
    start(new ThriftServer(new Configuration(site)), "--port", ports[1]);
    start(new ThriftServer(new Configuration(site)), "--port", ports[2], "--framed", "--compact");
    start(
        new org.apache.hadoop.hbase.thrift2.ThriftServer(new Configuration(site)),
        "--port",
        ports[3]);
    int port = Integer.parseInt(ports[0]);
    try (ServerSocket control = new ServerSocket(port, 8, InetAddress.getLoopbackAddress())) {
      while (true) {
        try (Socket caller = control.accept()) {
          answer(caller);
        }
      }
    }
  }

  private static void start(ThriftServer gateway, String... options) {
    new Thread(
            () -> {
              try {
                gateway.run(options);
              } catch (Exception failure) {
                failure.printStackTrace();
                System.exit(1);
              }
            })
        .start();
  }

  private static void answer(Socket caller) throws IOException {
    String line = new BufferedReader(new InputStreamReader(caller.getInputStream())).readLine();
    if (line == null) return;
    PrintStream out = new PrintStream(caller.getOutputStream());
    try {
      obey(line.split(" ", -1), out);
      out.println("done");
    } catch (Exception failure) {
      failure.printStackTrace(out);
    }
    out.flush();
  }

  private static void obey(String[] words, PrintStream out) throws Exception {
    TableName table = TableName.valueOf(words[1]);
    List<String> rest = List.of(words).subList(2, words.length);
    switch (words[0]) {
      case "namespace" ->
          HBASE.getAdmin().createNamespace(NamespaceDescriptor.create(words[1]).build());
      case "create" -> {
        byte[][] cuts = rest.stream().skip(1).map(Bytes::fromHex).toArray(byte[][]::new);
        HBASE.createTable(table, Bytes.toByteArrays(rest.get(0).split(",")), cuts).close();
      }
      case "exists" -> out.println(HBASE.getAdmin().tableExists(table));
      case "put" -> put(table, rest);
      case "fill" -> fill(table, Integer.parseInt(rest.get(0)));
      case "cells" -> printCells(table, out);
      case "reads" ->
          out.println(
              HBASE.getHBaseCluster().getRegions(table).stream()
                  .mapToLong(region -> region.getReadRequestsCount())
                  .sum());
      case "scanners" ->
          out.println(
              HBASE.getHBaseCluster().getRegionServer(0).getRSRpcServices().getScannersCount());
      default -> throw new IllegalArgumentException(words[0]);
    }
  }

  /** Each cell is its row, family, qualifier, value and time, with commas between them. */
  private static void put(TableName name, List<String> cells) throws IOException {
    List<Put> puts = new ArrayList<>();
    for (String cell : cells) {
      String[] parts = cell.split(",");
      puts.add(
          new Put(Bytes.fromHex(parts[0]), Long.parseLong(parts[4]))
              .addColumn(
                  Bytes.fromHex(parts[1]), Bytes.fromHex(parts[2]), Bytes.fromHex(parts[3])));
    }
    try (Table table = HBASE.getConnection().getTable(name)) {
      table.put(puts);
    }
  }

  private static void fill(TableName name, int users) throws IOException {
    try (BufferedMutator table = HBASE.getConnection().getBufferedMutator(name)) {
      for (int user = 0; user < users; user++) {
        Put put = new Put(Bytes.toBytes("u" + (100_000_000 + user)));
        add(put, "profile", "birthyear", String.valueOf(1940 + user % 70));
        if (user % 10 != 0) add(put, "region", "location", "Street " + user + ", Town " + user % 97);
        table.mutate(put.setDurability(Durability.SKIP_WAL));
      }
    }
  }

  private static void add(Put put, String family, String qualifier, String value) {
    put.addColumn(Bytes.toBytes(family), Bytes.toBytes(qualifier), Bytes.toBytes(value));
  }

  private static void printCells(TableName name, PrintStream out) throws IOException {
    try (Table table = HBASE.getConnection().getTable(name);
        ResultScanner rows = table.getScanner(new Scan())) {
      for (Result row : rows) {
        for (Cell cell : row.rawCells()) {
          out.println(
              String.join(
                  ",",
                  Bytes.toHex(CellUtil.cloneRow(cell)),
                  Bytes.toHex(CellUtil.cloneFamily(cell)),
                  Bytes.toHex(CellUtil.cloneQualifier(cell)),
                  Bytes.toHex(CellUtil.cloneValue(cell)),
                  String.valueOf(cell.getTimestamp())));
        }
      }
    }
  }
}
