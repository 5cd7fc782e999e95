package dev.waybill.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.NewEvent;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.spi.ManagedTransaction;
import dev.waybill.spi.TransactionManager;
import dev.waybill.testing.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Events that wait in the node until their transaction's commit. */
class HeldEventsTest extends PostgresRig {

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void resetAllAfterAPublishFailsTheListener(boolean publishesAgain) {
        Waybill waybill = start(applying("l", (event, tx) -> {
                    tx.publish(held("first"));
                    Jdbc.execute(tx.connection(), "RESET ALL");
                    if (publishesAgain) {
                        tx.publish(held("second"));
                    }
                })
                .retry(Retry.attempts(1)));

        publish(waybill, event("e"));

        assertThat(awaitFailed(waybill, "l").error()).contains("RESET ALL has erased");
        assertThat(applied("l")).isEmpty();
        assertThat(written()).isEmpty();
    }

    @Test
    void resetAllBeforeThePublishOrAfterItsRollbackIsHarmless() {
        Waybill waybill = start(applying("l", (event, tx) -> {
            Savepoint before = tx.connection().setSavepoint();
            tx.publish(held("undone"));
            tx.connection().rollback(before);
            Jdbc.execute(tx.connection(), "RESET ALL");
            tx.publish(held("kept"));
        }));

        publish(waybill, event("e"));

        awaitApplied("l", "e");
        assertThat(written()).containsExactly("kept");
    }

    @Test
    void resetAllAfterAPublishFailsAnOrmsCommit() throws SQLException {
        try (Connection connection = db.begin()) {
            OrmTransaction orm = new OrmTransaction(connection);
            start(node(db.pool(2)).transactionManager(orm).publishOnly()).publish(held("first"));
            Jdbc.execute(connection, "RESET ALL");

            assertThatThrownBy(orm::commit).hasMessageContaining("RESET ALL has erased");
        }
    }

    @Test
    void aSecondNodeCannotPublishThroughTheFirst() throws SQLException {
        try (Connection connection = db.begin()) {
            OrmTransaction orm = new OrmTransaction(connection);
            Waybill first = start(node(db.pool(2)).transactionManager(orm).publishOnly());
            Waybill second = start(
                    node(db.pool(2)).prefix("other_").transactionManager(orm).publishOnly());
            first.publish(held("first"));

            assertThatIllegalStateException()
                    .isThrownBy(() -> second.publish(held("second")))
                    .withMessageContaining("another Waybill node");
            second.publish(connection, held("second"));
            orm.commit();
        }

        assertThat(written()).containsExactly("first");
        assertThat(db.rows("SELECT event_id FROM other_outbox")).containsExactly("second");
    }

    private static NewEvent held(String id) {
        return NewEvent.json("held.back", "{}").withId(id);
    }

    private List<String> written() {
        return db.rows("""
                SELECT event_id FROM waybill_outbox WHERE type = 'held.back'
                UNION ALL SELECT event_id FROM waybill_log WHERE type = 'held.back'""");
    }

    /** A manager with one open transaction, which may have changes to flush. */
    private static final class OrmTransaction implements TransactionManager, ManagedTransaction {

        private final Connection connection;
        private Participant participant;

        OrmTransaction(Connection connection) {
            this.connection = connection;
        }

        void commit() throws SQLException {
            participant.beforeCommit();
            connection.commit();
            participant.afterEnd(true);
        }

        @Override
        public ManagedTransaction current() {
            return this;
        }

        @Override
        public <R, X extends Exception> R inNew(Work<R, X> work) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Connection connection() {
            return connection;
        }

        @Override
        public boolean isReadOnly() {
            return false;
        }

        @Override
        public boolean hasEnded() {
            return false;
        }

        @Override
        public boolean writesAtCommit() {
            return true;
        }

        @Override
        public Participant participant() {
            return participant;
        }

        @Override
        public void enlist(Participant joining) {
            participant = joining;
        }
    }
}
