<?xml version="1.0"?>
<!-- Skep reads this file from the directory in HIVE_CONF_DIR. `skep settings` prints what is in
     force, and docs/settings.md lists every key. -->
<configuration>
  <!-- Where the server listens. Turn on TLS and a login before you change the address. -->
  <property><name>hive.metastore.thrift.bind.host</name><value>127.0.0.1</value></property>
  <property><name>hive.metastore.port</name><value>9083</value></property>

  <!-- Where engines and `skep sql` find it. -->
  <property><name>hive.metastore.uris</name><value>thrift://localhost:9083</value></property>

  <!-- The catalog; by default a SQLite file in the data directory.
  <property><name>skep.store</name><value>postgresql://skep@db.example.com/skep</value></property>
  <property><name>javax.jdo.option.ConnectionPassword</name><value>a password</value></property>
  -->

  <!-- The tables' files; by default in the data directory too.
  <property><name>hive.metastore.warehouse.dir</name><value>s3a://lake/warehouse</value></property>
  -->

  <!-- TLS, and passwords set by `skep passwd`.
  <property><name>hive.metastore.use.SSL</name><value>true</value></property>
  <property><name>skep.tls.certificate</name><value>/etc/skep/server.crt</value></property>
  <property><name>skep.tls.key</name><value>/etc/skep/server.key</value></property>
  <property><name>skep.password.file</name><value>/etc/skep/passwords</value></property>
  -->

  <!-- Health checks, metrics and a web page.
  <property><name>skep.http.port</name><value>9084</value></property>
  -->
</configuration>
