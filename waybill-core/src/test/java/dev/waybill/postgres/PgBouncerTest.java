package dev.waybill.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Waybill;
import dev.waybill.testing.LogCapture;
import dev.waybill.testing.PgBouncer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.time.Duration;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class PgBouncerTest extends PostgresRig {

    @Test
    void inTransactionModeItWorksByPollingAndSaysSo() throws IOException {
        LogCapture log = closeLater(new LogCapture());
        DataSource bounced = bounced("transaction");
        Waybill waybill =
                start(node(bounced).pollInterval(Duration.ofMillis(200)).listener(applying("l", (event, tx) -> {
                    if (event.version() == 3 && event.attempt() == 1) {
                        throw new IllegalStateException("once");
                    }
                })));
        Wait.until(() -> log.text().contains("found by polling only"));

        publish(start(node(bounced).publishOnly()), events(100, 10).toArray());

        awaitOnceInOrder("l", 100);
        assertThat(log.text()).contains("PgBouncer", "wakeUpDataSource");
        assertThat(waybill.health().healthy()).isTrue();
    }

    @Test
    void aDirectConnectionBringsWakeUpsBack() throws IOException {
        DataSource bounced = bounced("transaction");
        start(node(bounced).wakeUpDataSource(db.pool(1)).listener(applying("l")));
        assertWokenFrom(bounced);
    }

    @Test
    void inSessionModeWakeUpsWork() throws IOException {
        DataSource bounced = bounced("session");
        start(node(bounced).listener(applying("l")));
        assertWokenFrom(bounced);
    }

    private void assertWokenFrom(DataSource dataSource) {
        Waybill publisher = start(node(dataSource).publishOnly());
        for (int i = 1; i <= 10; i++) {
            publish(publisher, event("e" + i));
            awaitCount("l", i);
        }
        assertThat(applied("l")).hasSize(10);
    }

    private DataSource bounced(String mode) throws IOException {
        String url = closeLater(new PgBouncer(PostgresServer.shared(), mode)).url(db);
        return db.pool(config -> config.setJdbcUrl(url));
    }
}
