package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.Relay;
import dev.waybill.Retry;
import dev.waybill.Status;
import dev.waybill.Subscriber;
import dev.waybill.Waybill;
import dev.waybill.spi.Receipt;
import dev.waybill.testing.Wait;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A long schedule must not let one event kill the process a hundred times. {@link DeathTest} has real deaths; here each
 * attempt's row is left as a death leaves it.
 */
class UnfinishedAttemptsTest extends Contract {

    private static final Retry LONG = Retry.attempts(100).withDelays(Duration.ofHours(1), Duration.ofHours(1));

    @ParameterizedTest
    @EnumSource
    void fiveInARowMakeAnEventFailedAndOneThatFinishesBreaksTheRow(Status.Kind kind) {
        Waybill waybill = start(failing(kind).retry(LONG));
        publish(waybill, event("e"));

        for (int attempt = 1; attempt <= 9; attempt++) {
            awaitPending("e due " + attempt);
            String died = attempt == 4 ? "" : ", state = 'running', token = 7, uncertain = TRUE";
            db.execute("UPDATE waybill_pending SET due_at = " + engine.sql.now() + died);
            engine.sql.askForSurvey(db);
        }

        Wait.until(() -> !pending().get(0).matches("e running .*"));
        assertThat(pending()).containsExactly("e failed 9");
        assertThat(awaitFailed(waybill, "s").error()).contains("process died");
    }

    private static Subscriber<?> failing(Status.Kind kind) {
        RuntimeException error = new IllegalStateException("no");
        return switch (kind) {
            case TRANSACTIONAL ->
                applying("s", (event, tx) -> {
                    throw error;
                });
            case EXTERNAL ->
                ExternalListener.named("s").on(TYPE, byte[].class, event -> {
                    throw error;
                });
            case RELAY -> {
                MemoryBroker broker = new MemoryBroker();
                broker.answer = event -> new Receipt.Refused(error, false);
                yield Relay.named("s").types(TYPE).to(broker);
            }
        };
    }
}
