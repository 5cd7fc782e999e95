package dev.waybill.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalEvent;
import dev.waybill.FailedEvent;
import dev.waybill.NoEffect;
import dev.waybill.Waybill;
import dev.waybill.spring.WaybillExternalListener;
import dev.waybill.spring.WaybillRetry;
import dev.waybill.spring.bank.Posted;
import dev.waybill.spring.testing.App;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import org.junit.jupiter.api.Test;

class UnknownOutcomeTest {

    static class Payouts {
        @WaybillExternalListener(value = "payout", parkWhenUnsure = true, retry = @WaybillRetry(maxDelay = "1ms"))
        void pay(ExternalEvent<Posted> event) {
            throw event.attempt() == 1 ? new NoEffect("Declined.") : new IllegalStateException("DEADLINE_EXCEEDED");
        }
    }

    @Test
    void aRefusalIsRetriedAndAPlainExceptionIsParked() {
        try (TestDatabase database = PostgresServer.shared().newDatabase();
                var app = App.on(database, Payouts.class).run()) {
            Waybill waybill = app.getBean(Waybill.class);
            waybill.inTransaction(tx -> tx.publish(new Posted("k", "n")));

            Wait.until(() -> !waybill.operations().failed("payout", 1).isEmpty());
            FailedEvent failed = waybill.operations().failed("payout", 1).get(0);
            assertThat(failed.attempts()).isEqualTo(2);
            assertThat(failed.error()).startsWith("The outcome is unknown");
        }
    }
}
