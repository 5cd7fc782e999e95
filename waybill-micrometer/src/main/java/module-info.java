/** Metrics, traces and log context for a Waybill node. */
@org.jspecify.annotations.NullMarked
@SuppressWarnings("requires-transitive-automatic") // Micrometer has a fixed module name, and no descriptor.
module dev.waybill.micrometer {
    requires transitive dev.waybill;
    requires transitive micrometer.core;
    requires org.slf4j;
    requires static micrometer.tracing;

    exports dev.waybill.micrometer;
}
