package dev.waybill.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.testing.LogCapture;
import dev.waybill.testing.PgBouncer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class BouncedPresenceTest extends PostgresRig {

    /** A lock on a shared session would outlive its node, or end while it lives. */
    @Test
    void inTransactionModeANodeTakesNoLockAndNamesNone() throws IOException {
        LogCapture log = closeLater(new LogCapture());
        String url = closeLater(new PgBouncer(PostgresServer.shared(), "transaction"))
                .url(db);
        CountDownLatch finish = new CountDownLatch(1);
        ExternalListener listener = ExternalListener.named("x").on(TYPE, byte[].class, event -> Wait.on(finish));
        backlog(listener, List.of(event("e")));

        start(node(db.pool(config -> config.setJdbcUrl(url))).listener(listener));
        Wait.until(() -> log.text().contains("found by polling only"));

        awaitPending("e running 1");
        assertThat(db.number("SELECT holder FROM waybill_pending")).isZero();
        assertThat(db.number("SELECT count(*) FROM pg_locks WHERE classid = 1463966004"))
                .isZero();
        finish.countDown();
    }
}
