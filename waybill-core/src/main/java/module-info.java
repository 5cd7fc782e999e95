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
    requires static com.cronutils;
    requires static org.postgresql.jdbc;

    exports dev.waybill;
    exports dev.waybill.jackson;
    exports dev.waybill.spi;

    // To all, since Maven and Gradle put a test dependency on the class path, where no qualified export reaches it.
    exports dev.waybill.internal.testkit;
    exports dev.waybill.internal.check to
            dev.waybill.spring;
    exports dev.waybill.internal.classes to
            dev.waybill.spring;
    exports dev.waybill.internal.fields to
            dev.waybill.cli,
            dev.waybill.dashboard,
            dev.waybill.modulith,
            dev.waybill.schema;
    exports dev.waybill.internal.tls to
            dev.waybill.cdc,
            dev.waybill.rabbitmq,
            dev.waybill.schema,
            dev.waybill.webhook;
    exports dev.waybill.internal.webhook to
            dev.waybill.webhook;
    exports dev.waybill.internal.json to
            dev.waybill.cli,
            dev.waybill.dashboard,
            dev.waybill.spring;
}
