package dev.waybill.quarkus;

import dev.waybill.WaybillBuilder;

/**
 * A bean that changes the node's settings or adds to its listeners. Customizers run after the properties have been
 * applied, the one with the highest {@code Priority} first.
 */
@FunctionalInterface
public interface WaybillCustomizer {

    void customize(WaybillBuilder builder);
}
