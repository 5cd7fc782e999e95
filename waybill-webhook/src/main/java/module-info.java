/** Sends signed webhooks, and verifies incoming ones. */
@org.jspecify.annotations.NullMarked
module dev.waybill.webhook {
    requires transitive jdk.httpserver;
    requires transitive dev.waybill;
    requires java.net.http;
    requires org.apache.httpcomponents.core5.httpcore5;
    requires org.slf4j;

    exports dev.waybill.webhook;
}
