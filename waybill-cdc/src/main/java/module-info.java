/** Wakes a Waybill node from the database's own log. Start at {@link dev.waybill.cdc.Cdc}. */
@org.jspecify.annotations.NullMarked
module dev.waybill.cdc {
    requires transitive dev.waybill;
    requires com.github.luben.zstd_jni;
    requires java.logging;
    requires mysql.binlog.connector.java;
    requires static org.postgresql.jdbc;

    exports dev.waybill.cdc;
}
