import java.io.File;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Runs the name service `main` of a site file: the standby `a`, the active `b` and a data node.
 * Once it is up it listens on a port, where a byte stops `b` and makes `a` active.
 */
public class MiniHdfs {
  public static void main(String[] arguments) throws Exception {
    Configuration site = new HdfsConfiguration();
    site.addResource(new Path(arguments[0]));
    UserGroupInformation.setConfiguration(site);
    MiniDFSNNTopology.NSConf service = new MiniDFSNNTopology.NSConf("main");
    for (String node : new String[] {"a", "b"}) {
      service.addNN(
          new MiniDFSNNTopology.NNConf(node)
              .setIpcPort(port(site, "dfs.namenode.rpc-address.main." + node))
              .setHttpPort(port(site, "dfs.namenode.http-address.main." + node)));
    }
    MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(site, new File("data").getAbsoluteFile())
            .nnTopology(new MiniDFSNNTopology().addNameservice(service))
            .build();
    cluster.transitionToActive(1);
    int port = Integer.parseInt(arguments[1]);
    try (ServerSocket control = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      while (true) {
        try (Socket caller = control.accept()) {
          if (caller.getInputStream().read() < 0) continue;
          cluster.shutdownNameNode(1);
          cluster.transitionToActive(0);
        }
      }
    }
  }

  private static int port(Configuration site, String key) {
    return Integer.parseInt(site.get(key).split(":")[1]);
  }
}
