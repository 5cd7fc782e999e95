package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Transactions that share no key and no id never wait for each other, at the database's default isolation level. */
class UnrelatedPublishersTest extends Contract {

    @Test
    void aHundredTransactionsOfFiftyNewKeysEachAllCommit() throws Exception {
        Waybill waybill = start(node().publishOnly());

        inParallel(10, thread -> {
            for (int round = 0; round < 10; round++) {
                List<NewEvent> events = onNewKeys(thread + "-" + round + "-", 50);
                waybill.inTransaction(tx -> events.forEach(tx::publish));
            }
            return thread;
        });

        assertThat(db.rows("SELECT count(*), max(key_version) FROM waybill_outbox"))
                .containsExactly("5000 1");
    }

    /** The others' keys and ids sort between the import's, where a locked gap would stop them. */
    @Test
    void anOpenImportDelaysNoOtherPublisher() throws SQLException {
        Waybill waybill = start(node().publishOnly());
        publish(waybill, event("k1-repeated", "k1-known"));
        try (Connection importing = db.begin();
                Connection other = db.begin()) {
            waybill.publishAll(importing, onNewKeys("k", 3000));
            waybill.publish(importing, event("k1-repeated", "k1-known"));
            publishInEveryWay(waybill, importing, "k1-import");

            Jdbc.execute(
                    other,
                    engine == Engine.POSTGRESQL ? "SET lock_timeout = '1s'" : "SET innodb_lock_wait_timeout = 1");
            for (int i = 0; i < 10; i++) {
                publishInEveryWay(waybill, other, "k" + i + "-other");
                other.commit();
                db.execute(engine.sql.publishCall(), TYPE, "k" + i + "-auto-commit", "{}");
            }

            assertThat(db.number("SELECT count(*) FROM waybill_outbox")).isEqualTo(1 + 10 * 6);
        }
    }

    @Test
    void aDueEventWaitsOnlyForTheTransactionThatCreatesItsOwnKey() throws SQLException {
        Waybill waybill = start(applying("l"));
        List<NewEvent> imported = onNewKeys("k", 2000);
        try (Connection importing = db.begin()) {
            waybill.publishAll(importing, imported);
            waybill.inTransaction(tx -> {
                tx.publish(event("behind-the-import", "k7").scheduledAfter(Duration.ZERO));
                onNewKeys("free", 20).forEach(event -> tx.publish(event.scheduledAfter(Duration.ZERO)));
            });

            awaitCount("l", 20);
            assertThat(applied("l")).doesNotContain("behind-the-import");
            importing.rollback();
        }

        awaitOnceInOrder("l", 21);
    }

    /** Five events go out. */
    private void publishInEveryWay(Waybill waybill, Connection connection, String name) throws SQLException {
        waybill.publish(connection, event(name, name));
        waybill.publish(connection, event(name, name));
        waybill.publishAll(connection, List.of(event(name, name), event(name + "-2", name + "-2")));
        waybill.publish(connection, NewEvent.json(TYPE, "{}"));
        Jdbc.execute(connection, engine.sql.publishCall(), TYPE, name + "-sql", "{}");
        waybill.cancel(connection, name + "-never");
        if (engine != Engine.POSTGRESQL) {
            // As a transaction under an ORM counts the events that it keeps back.
            Jdbc.execute(connection, "CALL waybill_own_tally(?, 1, FALSE)", name);
            Jdbc.execute(connection, "CALL waybill_own_tally(?, 0, TRUE)", name);
        }
        waybill.publish(connection, event(name + "-later", name).scheduledAfter(Duration.ofDays(1)));
        waybill.publish(connection, event(name + "-later", name));
    }

    private static List<NewEvent> onNewKeys(String prefix, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> NewEvent.json(TYPE, "{}").withKey(prefix + i))
                .toList();
    }
}
