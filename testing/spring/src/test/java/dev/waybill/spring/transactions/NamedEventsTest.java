package dev.waybill.spring.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.spring.bank.Journal;
import dev.waybill.spring.bank.Ledger;
import dev.waybill.spring.testing.App;
import dev.waybill.testing.Wait;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.transaction.support.TransactionTemplate;

/** Classes that only the builder names, on their way through Spring's publisher. */
class NamedEventsTest extends Bank {

    record Named(String account, String note) {}

    private static final WaybillCustomizer NAMING =
            builder -> builder.eventType("bank.posted", Named.class, Named::account);

    static class Early {
        Early(TransactionTemplate transaction, ApplicationEventPublisher publisher) {
            transaction.executeWithoutResult(status -> publisher.publishEvent(new Named("early", "first")));
        }
    }

    static class EarlyAndAlone {
        EarlyAndAlone(ApplicationEventPublisher publisher) {
            publisher.publishEvent(new Named("early", "alone"));
        }
    }

    NamedEventsTest() {
        super(Server.POSTGRESQL);
    }

    @Override
    App application() {
        return App.on(database, Early.class, Ledger.class, Journal.OnJdbc.class).bean(WaybillCustomizer.class, NAMING);
    }

    @Test
    void theyArePublishedLikeMarkedOnes() {
        assertThatIllegalStateException().isThrownBy(() -> app.publishEvent(new Named(account, "alone")));
        inTransaction(() -> app.publishEvent(new Named(account, "named")));

        awaitEntries("named#1");
    }

    @Test
    void soIsOneThatComesBeforeTheNodeExists() {
        Wait.untilAsserted(() -> assertThat(database.rows("SELECT note FROM entry WHERE account = 'early'"))
                .containsExactly("first#1"));
    }

    @Test
    void anEarlyOneThatCouldNotBePublishedStopsTheStart() {
        assertThatThrownBy(() -> App.on(database, EarlyAndAlone.class)
                        .bean(WaybillCustomizer.class, NAMING)
                        .run()
                        .close())
                .hasMessageContainingAll("Named", "was not published");
    }
}
