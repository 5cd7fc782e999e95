/** A transactional outbox and inbox. Start at {@link dev.waybill.Waybill}. */
@org.jspecify.annotations.NullMarked
@SuppressWarnings("module") // The modules that it exports to are built after it.
module dev.waybill {
    requires transitive java.sql;
    requires transitive org.jspecify;
    requires transitive com.fasterxml.jackson.databind;
    requires com.fasterxml.jackson.datatype.jdk8;
    requires com.fasterxml.jackson.datatype.jsr310;
    requires org.slf4j;
    requires static org.postgresql.jdbc;

    exports dev.waybill;
    exports dev.waybill.jackson;
    exports dev.waybill.spi;
    exports dev.waybill.internal.json to
            dev.waybill.cli,
            dev.waybill.dashboard,
            dev.waybill.spring;
}
