/** A relay to Kafka, and an inbox that reads from it. */
@org.jspecify.annotations.NullMarked
module dev.waybill.kafka {
    requires transitive dev.waybill;
    requires kafka.clients;
    requires org.slf4j;

    exports dev.waybill.kafka;
}
