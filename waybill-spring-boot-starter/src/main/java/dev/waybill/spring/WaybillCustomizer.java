package dev.waybill.spring;

import dev.waybill.WaybillBuilder;

/**
 * A bean that changes the node's settings or adds to its listeners. Customizers run in the order of their {@code
 * Order} annotations. The starter's own have order 0, so one without an order runs after them and has the last word.
 *
 * <p>It runs again when a stopped context starts, as Spring 7's cached test contexts do. The old node closes its
 * transports, so make each source, destination and change feed inside {@link #customize}, and not once as a bean.
 */
@FunctionalInterface
public interface WaybillCustomizer {

    void customize(WaybillBuilder builder);
}
