package dev.waybill.rabbitmq;

import dev.waybill.Event;
import dev.waybill.spi.NameTemplate;
import org.jspecify.annotations.Nullable;

/** Which exchange and routing key an event gets. */
record Routing(
        NameTemplate exchange,
        NameTemplate routingKey,
        @Nullable Partitions partitions) {

    static Routing exchange(String exchange) {
        return new Routing(template("exchange", exchange), NameTemplate.parse("{type}"), null);
    }

    static Routing partitioned(Partitions partitions) {
        return new Routing(NameTemplate.parse(partitions.name()), NameTemplate.parse("{key}"), partitions);
    }

    Routing withRoutingKey(String template) {
        if (partitions != null) {
            throw new IllegalArgumentException(
                    "The partitions " + partitions.name() + " are chosen by the event's key. Remove the routing key.");
        }
        return new Routing(exchange, template("routing key", template), null);
    }

    String exchangeOf(Event<?> event) {
        if (partitions != null) {
            return partitions.exchangeOf(routingKeyOf(event));
        }
        return Checks.shortString("exchange from " + exchange, exchange.render(event));
    }

    String routingKeyOf(Event<?> event) {
        if (partitions != null && event.key() == null) {
            // It has no order to keep, and its id spreads such events evenly.
            return event.id();
        }
        return Checks.shortString("routing key from " + routingKey, routingKey.render(event));
    }

    private static NameTemplate template(String what, String text) {
        NameTemplate template = NameTemplate.parse(Checks.required(what, text));
        if (template.isConstant()) {
            Checks.shortString(what, text);
        }
        return template;
    }
}
