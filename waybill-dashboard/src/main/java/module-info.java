/** The operator's pages and their JSON API. Start at {@link dev.waybill.dashboard.Dashboard}. */
@org.jspecify.annotations.NullMarked
module dev.waybill.dashboard {
    requires transitive dev.waybill;
    requires transitive jdk.httpserver;
    requires com.fasterxml.jackson.databind;
    requires gg.jte.runtime;
    requires org.slf4j;
    requires static java.compiler;

    exports dev.waybill.dashboard;

    opens dev.waybill.dashboard.internal.changes to
            com.fasterxml.jackson.databind;
    opens dev.waybill.dashboard.internal.show to
            com.fasterxml.jackson.databind;
    opens dev.waybill.dashboard.internal.views to
            com.fasterxml.jackson.databind;
}
