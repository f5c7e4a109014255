# HBase
