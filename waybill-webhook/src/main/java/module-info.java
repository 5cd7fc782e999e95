/** Sends signed webhooks, and verifies incoming ones. */
@org.jspecify.annotations.NullMarked
module dev.waybill.webhook {
    requires transitive dev.waybill;
    requires java.net.http;

    exports dev.waybill.webhook;
}
