module shop {
    requires com.zaxxer.hikari;
    requires dev.waybill;
    requires dev.waybill.cdc;
    requires dev.waybill.dashboard;
    requires dev.waybill.kafka;
    requires dev.waybill.micrometer;
    requires dev.waybill.rabbitmq;
    requires dev.waybill.schema;
    requires dev.waybill.webhook;

    // Waybill reads the key, and Jackson the rest.
    opens shop;
}
