package dev.waybill.spring.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.EventType;
import dev.waybill.spring.bank.Journal;
import dev.waybill.spring.bank.Ledger;
import dev.waybill.spring.bank.OnJpa;
import dev.waybill.spring.bank.Posted;
import dev.waybill.spring.testing.App;
import dev.waybill.spring.testing.Feature;
import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.SimpleApplicationEventMulticaster;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.orm.jpa.support.OpenEntityManagerInViewInterceptor;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.context.request.ServletWebRequest;

/** Spring's events that Waybill refuses, in an application whose multicaster keeps errors from the publisher. */
class RefusedEventsTest {

    @EventType("bank.changed")
    interface Changed {}

    record Renamed(String name) implements Changed {}

    @EventType("bank.opened")
    static class Opened {}

    static class Reopened extends Opened {}

    static class Suppressing {
        final List<Throwable> errors = new CopyOnWriteArrayList<>();

        @Bean
        SimpleApplicationEventMulticaster applicationEventMulticaster() {
            SimpleApplicationEventMulticaster multicaster = new SimpleApplicationEventMulticaster();
            multicaster.setErrorHandler(errors::add);
            return multicaster;
        }
    }

    abstract static class Contract extends Bank {
        List<Throwable> errors;

        Contract() {
            super(Server.POSTGRESQL);
        }

        @BeforeEach
        void forgetErrors() {
            errors = app.getBean(Suppressing.class).errors;
            errors.clear();
        }

        @Test
        void theWorkDoesNotCommitWithoutItsEvent() {
            assertRolledBack(this::publishWithoutAKey);
            assertRolledBack(() -> beforeCommit(this::publishWithoutAKey));
        }

        @Test
        void aTypeThatIsOnlyInheritedIsRefused() {
            assertRolledBack(() -> app.publishEvent(new Renamed("a")));
            assertRolledBack(() -> app.publishEvent(new Reopened()));

            assertThat(errors).hasSize(2).allSatisfy(error -> assertThat(error).hasMessageContaining("no event type"));
        }

        void publishWithoutAKey() {
            app.publishEvent(new Posted(null, "keyless"));
        }

        private void assertRolledBack(Runnable publishing) {
            assertThatThrownBy(() -> inTransaction(() -> {
                        journal.write(account, "work");
                        publishing.run();
                    }))
                    .hasMessageMatching(".*(rollback-only|event that was refused).*");
            assertThat(entries()).isEmpty();
        }
    }

    @Nested
    class Jdbc extends Contract {
        @Override
        App application() {
            return App.on(database, Suppressing.class, Ledger.class, Journal.OnJdbc.class);
        }

        @Test
        void rollingBackToASavepointTakesTheRefusalBack() {
            TransactionTemplate nested = template();
            nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);

            inTransaction(() -> {
                nested.executeWithoutResult(status -> {
                    publishWithoutAKey();
                    status.setRollbackOnly();
                });
                publish("kept");
            });

            awaitEntries("kept#1");
        }
    }

    @Nested
    class Jpa extends Contract {
        @Override
        App application() {
            return App.on(database, Suppressing.class, Ledger.class, OnJpa.class)
                    .with(Feature.JPA);
        }

        /** With Boot's default of open-in-view, a request's transactions share one session and its connection. */
        @Test
        void inAnOpenViewEachTransactionStandsAlone() {
            var view = new OpenEntityManagerInViewInterceptor();
            view.setEntityManagerFactory(app.getBean(EntityManagerFactory.class));
            var request = new ServletWebRequest(new MockHttpServletRequest());

            view.preHandle(request);
            try {
                commit("first");
                assertThatThrownBy(() -> publish("between")).isInstanceOf(IllegalStateException.class);
                assertThatThrownBy(() -> inTransaction(() -> {
                            publish("undone");
                            publishWithoutAKey();
                        }))
                        .hasMessageContaining("event that was refused");
                commit("second");

                awaitEntries("first#1", "second#2");
            } finally {
                view.afterCompletion(request, null);
            }
        }
    }
}
