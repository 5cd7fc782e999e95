package dev.waybill.spring.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.NewEvent;
import dev.waybill.Transaction;
import dev.waybill.WaybillException;
import dev.waybill.spring.bank.Posted;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Publishing in the application's transactions. An event's version shows that none slipped in before it. */
abstract class PublishingContract extends Bank {

    PublishingContract(Server server) {
        super(server);
    }

    @Test
    void anEventExistsOnlyIfItsTransactionCommits() {
        template().executeWithoutResult(status -> {
            publish("undone");
            status.setRollbackOnly();
        });
        inTransaction(() -> waybill.publishAll(List.of(new Posted(account, "a"), new Posted(account, "b"))));

        awaitEntries("a#1", "b#2");
    }

    @Test
    void aSchemaThatIsEnteredInTransactionIsLeftAtItsEnd() throws SQLException {
        String current = server == Server.POSTGRESQL ? "SELECT current_schema()" : "SELECT DATABASE()";
        String home = jdbc.queryForObject(current, String.class);
        Transaction.Work<SQLException> entering = tx -> {
            tx.connection().setSchema("information_schema");
            tx.connection().setCatalog("information_schema");
            assertThat(jdbc.queryForObject(current, String.class)).isEqualTo("information_schema");
        };

        waybill.inTransaction(entering);
        assertThat(jdbc.queryForObject(current, String.class)).isEqualTo(home);

        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    entering.run(tx);
                    throw new IllegalStateException("so that it rolls back");
                }))
                .hasMessage("so that it rolls back");
        assertThat(jdbc.queryForObject(current, String.class)).isEqualTo(home);
    }

    @Test
    void refusesWithoutATransaction() {
        TransactionTemplate supports = template();
        supports.setPropagationBehavior(TransactionDefinition.PROPAGATION_SUPPORTS);
        TransactionTemplate suspending = template();
        suspending.setPropagationBehavior(TransactionDefinition.PROPAGATION_NOT_SUPPORTED);
        Runnable refused = () -> {
            // With synchronization on, this binds a connection that is in no transaction.
            jdbc.execute("SELECT 1");
            assertThatIllegalStateException()
                    .isThrownBy(() -> publish("alone"))
                    .withMessageContaining("no transaction");
        };

        refused.run();
        supports.executeWithoutResult(status -> refused.run());
        inTransaction(() -> suspending.executeWithoutResult(status -> refused.run()));
    }

    @Test
    void refusesInAReadOnlyTransaction() {
        TransactionTemplate readOnly = template();
        readOnly.setReadOnly(true);

        assertThatIllegalStateException()
                .isThrownBy(() -> readOnly.executeWithoutResult(status -> publish("unwritten")))
                .withMessageContaining("read-only");
    }

    @Test
    void refusesAfterTheCommit() {
        List<Throwable> refusals = new ArrayList<>();
        inTransaction(() -> {
            afterCommit(() -> refusals.add(catchThrowable(() -> publish("late"))));
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCompletion(int status) {
                    refusals.add(catchThrowable(() -> publish("later")));
                }
            });
        });
        commit("first");

        assertThat(refusals)
                .hasSize(2)
                .allSatisfy(refusal -> assertThat(refusal).hasMessageContaining("after-commit"));
        awaitEntries("first#1");
        assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
    }

    @Test
    void aBeforeCommitCallbackCanPublish() {
        inTransaction(() -> beforeCommit(() -> publish("only")));
        inTransaction(() -> {
            publish("early");
            beforeCommit(() -> publish("late"));
        });

        awaitEntries("only#1", "early#2", "late#3");
    }

    @Test
    void aNewInnerTransactionKeepsItsEventsApart() {
        TransactionTemplate inner = template();
        inner.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);

        template().executeWithoutResult(outer -> {
            inner.executeWithoutResult(status -> publish("inner"));
            publish("outer");
            outer.setRollbackOnly();
        });
        inTransaction(() -> afterCommit(() -> inner.executeWithoutResult(status -> publish("afterwards"))));

        awaitEntries("inner#1", "afterwards#2");
    }

    @Test
    void aSavepointTakesEventsBackAndLeavesNoGap() {
        inTransaction(() -> jdbc.execute((ConnectionCallback<?>) (Connection connection) -> {
            publish("a");
            Savepoint first = connection.setSavepoint();
            publish("undone");
            connection.rollback(first);
            publish("b");
            Savepoint second = connection.setSavepoint();
            publish("undone");
            connection.rollback(second);
            return null;
        }));
        commit("c");

        awaitEntries("a#1", "b#2", "c#3");
        assertThat(database.number("SELECT count(*) FROM waybill_claim WHERE consumer = 'tally'"))
                .isZero();
    }

    @Test
    void publishingOnTheConnectionKeepsItsPlaceInLine() {
        ledger.after("followed", event -> {
            publish("d");
            jdbc.execute((ConnectionCallback<?>) connection -> waybill.publish(connection, new Posted(account, "e")));
        });
        inTransaction(() -> jdbc.execute((ConnectionCallback<?>) (Connection connection) -> {
            publish("a");
            Savepoint before = connection.setSavepoint();
            waybill.publish(connection, new Posted(account, "undone"));
            connection.rollback(before);
            waybill.publish(connection, new Posted(account, "b"));
            publish("followed");
            return null;
        }));

        awaitEntries("a#1", "b#2", "followed#3", "d#4", "e#5");
    }

    @Test
    void anEventThatWasSentCannotBeCancelled() {
        NewEvent event = NewEvent.of(new Posted(account, "sent")).withId(account);
        inTransaction(() -> waybill.publish(event.scheduledAfter(Duration.ofDays(1))));

        inTransaction(() -> {
            waybill.publish(event);
            assertThat(jdbc.execute((ConnectionCallback<Boolean>) connection -> waybill.cancel(connection, account)))
                    .isFalse();
        });

        awaitEntries("sent#1");
    }

    @Test
    void aRepeatIsToldFromANewEvent() {
        NewEvent event = NewEvent.of(new Posted(account, "once")).withId(account);
        inTransaction(() -> {
            publish("first");
            assertThat(waybill.publishIfNew(event)).isTrue();
            assertThat(waybill.publishIfNew(event)).isFalse();
        });

        awaitEntries("first#1", "once#2");
    }

    @Test
    void aBadEventIsRefusedAtOnceAndTheTransactionGoesOn() {
        inTransaction(() -> {
            assertThatThrownBy(() -> waybill.publish("no event")).isInstanceOf(IllegalArgumentException.class);
            publish("good");
        });

        awaitEntries("good#1");
    }

    @Test
    void aScheduledEventCanBeCancelled() {
        inTransaction(() -> {
            String id = waybill.publish(NewEvent.of(new Posted(account, "due")).scheduledAfter(Duration.ofDays(1)));

            assertThat(waybill.cancel(id)).isTrue();
            assertThat(waybill.cancel(id)).isFalse();
        });
    }

    @Test
    void springsPublisherPublishesMarkedEventsAndLeavesOthersAlone() {
        app.publishEvent("no event of Waybill's");
        assertThatIllegalStateException().isThrownBy(() -> app.publishEvent(new Posted(account, "alone")));
        inTransaction(() -> {
            app.publishEvent(new Posted(account, "marked"));
            app.publishEvent(NewEvent.of(new Posted(account, "described")));
        });

        awaitEntries("marked#1", "described#2");
    }

    @Test
    void servicesJoinWaybillsOwnTransaction() {
        IOException thrown = new IOException();
        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    journal.write(account, "undone");
                    tx.publish(new Posted(account, "undone"));
                    throw thrown;
                }))
                .isSameAs(thrown);
        waybill.inTransaction(tx -> {
            journal.write(account, "work");
            tx.publish(new Posted(account, "a"));
            publish("b");
        });

        awaitEntries("work", "a#1", "b#2");
    }

    @Test
    void waybillsOwnTransactionReportsASwallowedError() {
        server.assume(Server.POSTGRESQL);

        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    assertThatThrownBy(() -> jdbc.execute("SELECT 1 / 0")).hasMessageContaining("zero");
                }))
                .isInstanceOf(WaybillException.class)
                .hasMessageContaining("rolled back");
    }
}
