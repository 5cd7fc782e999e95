package dev.waybill.spring.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.NewEvent;
import dev.waybill.Status;
import dev.waybill.Waybill;
import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.spring.testing.App;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class NodePropertiesTest {

    private final TestDatabase database = PostgresServer.shared().newDatabase();
    private final List<String> received = new CopyOnWriteArrayList<>();
    private final WaybillCustomizer audit = builder -> builder.listener("audit", "*", (event, tx) -> {
        received.add(event.type());
        if (event.type().equals("bad")) {
            throw new IllegalStateException("No.");
        }
    });

    @AfterEach
    void dropDatabase() {
        database.close();
    }

    @Test
    void thePropertiesReachTheNodeAndCodeHasTheLastWord() {
        try (var app = App.on(database)
                .properties(
                        "waybill.schema=mail",
                        "waybill.prefix=post_",
                        "waybill.source=urn:shop",
                        "waybill.log-retention=1h30m",
                        "waybill.claim-retention=2d",
                        "waybill.max-payload-bytes=10",
                        "waybill.start-paused=true",
                        "waybill.retry.attempts=2",
                        "waybill.retry.first-delay=1ms")
                .bean(WaybillCustomizer.class, audit)
                .bean(WaybillCustomizer.class, builder -> builder.claimRetention(Duration.ofDays(3)))
                .run()) {
            Waybill waybill = app.getBean(Waybill.class);
            Status status = waybill.operations().status();
            assertThat(status.logRetention()).hasMinutes(90);
            assertThat(status.claimRetention()).hasDays(3);
            assertThat(status.subscriptions().get(0).paused()).isTrue();
            assertThatThrownBy(() -> waybill.inTransaction(tx -> tx.publish(NewEvent.json("big", "12345678901"))))
                    .isInstanceOf(IllegalArgumentException.class);

            waybill.operations().resumeAll();
            waybill.inTransaction(tx -> tx.publish(NewEvent.json("bad", "{}")));

            Wait.until(() -> !waybill.operations().failed("audit", 1).isEmpty());
            assertThat(received).containsExactly("bad", "bad");
            assertThat(database.rows("SELECT source FROM mail.post_log")).containsExactly("urn:shop");
        }
    }

    @Test
    void cdcLogsInAsTheApplicationAndFindsWhatSqlPublishes() {
        try (var app = App.on(database)
                .properties("waybill.cdc=true", "waybill.poll-interval=1d")
                .bean(WaybillCustomizer.class, audit)
                .run()) {
            Wait.until(() -> database.number(
                            "SELECT count(*) FROM pg_replication_slots WHERE active AND database = current_database()")
                    == 1);

            database.execute("SELECT waybill_publish('from.sql', NULL, '{}')");

            Wait.untilAsserted(() -> assertThat(received).containsExactly("from.sql"));
        }
    }
}
