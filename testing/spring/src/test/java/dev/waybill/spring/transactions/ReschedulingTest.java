package dev.waybill.spring.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.waybill.NewEvent;
import dev.waybill.spring.bank.Journal;
import dev.waybill.spring.bank.Ledger;
import dev.waybill.spring.bank.Posted;
import dev.waybill.spring.testing.App;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Moving a scheduled event in Spring's transactions. */
class ReschedulingTest extends Bank {

    ReschedulingTest() {
        super(Server.POSTGRESQL);
    }

    @Override
    App application() {
        return App.on(database, Ledger.class, Journal.OnJdbc.class);
    }

    @Test
    void aMoveCommitsWithItsTransaction() {
        inTransaction(() -> waybill.publish(
                NewEvent.of(new Posted(account, "due")).withId("reminder").scheduledAfter(Duration.ofDays(1))));
        assertThatIllegalStateException()
                .isThrownBy(() -> waybill.reschedule("reminder", Instant.EPOCH))
                .withMessageContaining("Cannot reschedule");
        template().executeWithoutResult(status -> {
            assertThat(waybill.reschedule("reminder", Instant.EPOCH)).isTrue();
            status.setRollbackOnly();
        });
        commit("before");

        inTransaction(() -> {
            assertThat(waybill.reschedule("elsewhere", "reminder", Instant.EPOCH))
                    .isFalse();
            assertThat(waybill.reschedule("reminder", Instant.EPOCH)).isTrue();
        });

        awaitEntries("before#1", "due#2");
    }
}
