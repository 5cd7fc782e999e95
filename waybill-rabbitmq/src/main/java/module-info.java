/** A relay to RabbitMQ and an inbox from it. Start at {@link dev.waybill.rabbitmq.RabbitMq}. */
@org.jspecify.annotations.NullMarked
@SuppressWarnings("requires-transitive-automatic") // The client has a fixed module name, and no descriptor.
module dev.waybill.rabbitmq {
    requires transitive com.rabbitmq.client;
    requires transitive dev.waybill;
    requires org.slf4j;

    exports dev.waybill.rabbitmq;
}
