package dev.waybill.spring.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.NewEvent;
import dev.waybill.spring.bank.Posted;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.UnexpectedRollbackException;

/** A listener's promises, in a transaction of the application's manager. */
abstract class ListeningContract extends PublishingContract {

    ListeningContract(Server server) {
        super(server);
    }

    @Test
    void aFailedAttemptLeavesNeitherWritesNorEvents() {
        ledger.after("flaky", event -> {
            publish("follow-up " + event.attempt());
            beforeCommit(() -> publish("callback " + event.attempt()));
            if (event.attempt() == 1) {
                throw new IOException("Checked, for which @Transactional alone would commit.");
            }
        });
        commit("flaky");

        awaitEntries("flaky#1", "follow-up 2#2", "callback 2#3");
    }

    @Test
    void aSwallowedRollbackOnlyIsACountedFailure() {
        ledger.after("marked", event -> assertThatThrownBy(journal::refuse).hasMessageContaining("closed"));
        commit("marked");

        assertThat(awaitFailure()).startsWith("2 ").contains("rollback-only");
        assertThat(entries()).isEmpty();
    }

    @Test
    void aRollbackOnlyMarkInACallbackIsOneToo() {
        ledger.after(
                "marked late",
                event -> beforeCommit(() -> assertThatThrownBy(journal::refuse).hasMessageContaining("closed")));
        commit("marked late");

        assertThat(awaitFailure()).startsWith("2 ").contains("rollback-only");
        assertThat(entries()).isEmpty();
    }

    @Test
    void soIsACallbacksExceptionAfterWhichSpringWouldNotRollBack() {
        ledger.after(
                "starved",
                event -> beforeCommit(() -> {
                    throw new CannotCreateTransactionException("No second connection.");
                }));
        commit("starved");

        assertThat(awaitFailure()).startsWith("2 ").contains("No second connection");
        assertThat(entries()).isEmpty();
    }

    @Test
    void andOneAfterWhichSpringWronglyReportsARollback() {
        ledger.after(
                "misreported",
                event -> beforeCommit(() -> {
                    throw new UnexpectedRollbackException("Another transaction was rolled back.");
                }));
        commit("misreported");

        assertThat(awaitFailure()).startsWith("2 ").contains("Another transaction");
        assertThat(entries()).isEmpty();
    }

    @Test
    void aSwallowedErrorThatAbortedTheTransactionIsACountedFailure() {
        server.assume(Server.POSTGRESQL);
        ledger.after(
                "aborted",
                event -> beforeCommit(() ->
                        assertThatThrownBy(() -> jdbc.execute("SELECT 1 / 0")).hasMessageContaining("zero")));
        commit("aborted");

        assertThat(awaitFailure()).startsWith("2 ").contains("aborted");
        assertThat(entries()).isEmpty();
    }

    @Test
    void aListenerThatRollsBackAndGoesOnCommitsNothing() {
        ledger.after("restarted", event -> {
            connection().rollback();
            journal.write(account, "unclaimed");
        });
        commit("restarted");

        assertThat(awaitFailure()).startsWith("2 ").contains("its claim");
        assertThat(entries()).isEmpty();
    }

    @Test
    void aListenersOwnCommitDoesNotRepeatItsEffect() {
        ledger.after("committing", event -> connection().commit());
        commit("committing");

        if (server == Server.POSTGRESQL) {
            assertThat(awaitFailure()).startsWith("2 ").contains("must not commit");
            assertThat(entries()).isEmpty();
        } else {
            commit("next");
            awaitEntries("committing#1", "next#2");
        }
    }

    @Test
    void aFailingAfterCommitCallbackDoesNotUndoTheDelivery() {
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        ledger.after("noisy", event -> {
            attempts.add(event.attempt());
            afterCommit(() -> {
                throw new IllegalStateException("Too late.");
            });
        });
        commit("noisy");
        commit("next");

        awaitEntries("noisy#1", "next#2");
        assertThat(attempts).containsExactly(1);
    }

    @Test
    void aLostConnectionSpendsNoAttempt() {
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        ledger.after("cut", event -> {
            attempts.add(event.attempt());
            if (attempts.size() == 1) {
                String session = jdbc.queryForObject(server.sessionId, String.class);
                database.execute(server.endSession.formatted(session));
                Wait.until(() -> !connection().isValid(5));
            }
        });
        commit("cut");

        awaitEntries("cut#1");
        assertThat(attempts).containsExactly(1, 1);
    }

    @Test
    void aListenerStuckInAQueryFailsAndFreesItsLane() {
        ledger.after("querying", event -> jdbc.execute(server.endlessQuery));
        hang("querying");

        assertThat(awaitFailure()).startsWith("1 ").contains("timeout");
        Wait.untilAsserted(() -> assertThat(database.rows("SELECT 1 FROM waybill_cursor FOR UPDATE SKIP LOCKED"))
                .hasSameSizeAs(database.rows("SELECT 1 FROM waybill_cursor")));
    }

    @Test
    void aCallbackThatIgnoresInterruptsFailsAndCommitsNothingLater() {
        CompletableFuture<Void> release = new CompletableFuture<>();
        // Not a latch: if the timeout comes while the listener still writes, the callback never runs.
        AtomicInteger inCallback = new AtomicInteger();
        ledger.after(
                "deaf",
                event -> beforeCommit(() -> {
                    inCallback.incrementAndGet();
                    release.join();
                    inCallback.decrementAndGet();
                }));
        hang("deaf");
        assertThat(awaitFailure()).startsWith("1 ").contains("timeout");

        release.complete(null);
        Wait.until(() -> inCallback.get() == 0);
        commit("next");
        awaitEntries("next#2");
    }

    @Test
    void onlyTheCulpritOfABatchIsCharged() {
        String other = account + "+";
        ledger.after("culprit", event -> journal.write(account, "too long for its column".repeat(2)));
        List<NewEvent> events = new ArrayList<>();
        IntStream.range(0, 6).forEach(i -> events.add(NewEvent.of("bank.batched", new Posted(other, "fine"))));
        events.add(3, NewEvent.of("bank.batched", new Posted(account, "culprit")));
        inTransaction(() -> waybill.publishAll(events));

        assertThat(awaitFailure()).startsWith("1 ").contains("too long");
        assertThat(entries()).isEmpty();
        account = other;
        awaitEntries(IntStream.rangeClosed(1, 6).mapToObj(i -> "fine#" + i).toArray(String[]::new));
    }

    @Test
    void publishersThatFillThePoolDoNotStopDelivery() {
        CompletableFuture.allOf(IntStream.range(0, 4)
                        .mapToObj(i -> CompletableFuture.runAsync(
                                () -> IntStream.range(0, 5).forEach(n -> commit("busy")),
                                work -> new Thread(work).start()))
                        .toArray(CompletableFuture[]::new))
                .join();

        awaitEntries(IntStream.rangeClosed(1, 20).mapToObj(i -> "busy#" + i).toArray(String[]::new));
    }

    @Test
    void connectionsGoBackAsTheyCame() throws SQLException {
        server.assume(Server.MYSQL_FAMILY);
        String limits = "SELECT @@wait_timeout, @@net_write_timeout, @@innodb_lock_wait_timeout";
        ledger.after("failing", event -> journal.refuse());
        commit("fine");
        commit("failing");
        awaitFailure();

        DataSource pool = app.getBean(DataSource.class);
        try (Connection one = pool.getConnection();
                Connection two = pool.getConnection()) {
            assertThat(List.of(Jdbc.rows(one, limits), Jdbc.rows(two, limits))).containsOnly(database.rows(limits));
        }
    }

    private void hang(String note) {
        inTransaction(() -> waybill.publish(NewEvent.of("bank.hanging", new Posted(account, note))));
    }

    /** The pool's own, with nothing of Waybill's around it. */
    private Connection connection() {
        return DataSourceUtils.getConnection(app.getBean(DataSource.class));
    }
}
