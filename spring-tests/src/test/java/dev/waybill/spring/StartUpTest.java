package dev.waybill.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Waybill;
import dev.waybill.spring.testing.App;
import dev.waybill.spring.testing.Feature;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import org.junit.jupiter.api.Test;

class StartUpTest {

    @Test
    void customizersShapeTheNode() {
        try (TestDatabase database = PostgresServer.shared().newDatabase();
                var app = App.on(database)
                        .with(Feature.WEB, Feature.ACTUATOR, Feature.SECURITY, Feature.JPA, Feature.TRACING)
                        .bean(WaybillCustomizer.class, builder -> builder.prefix("mail_"))
                        .run()) {
            assertThat(app.getBean(Waybill.class).health().problems()).isEmpty();
            assertThat(database.number("SELECT count(*) FROM mail_log")).isZero();
        }
    }
}
