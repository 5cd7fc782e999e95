package dev.waybill.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Listener;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Delivery saves round trips by chaining transactions and by taking events from the log's tail. Neither may show. */
class ShortcutsTest extends PostgresRig {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "autosave=never",
                "autosave=conservative",
                "autosave=always",
                "autosave=always&cleanupSavepoints=true",
                "autosave=conservative&cleanupSavepoints=true",
                "preferQueryMode=simple"
            })
    void aChainedEventHasATransactionOfItsOwn(String driverSettings) {
        db.execute("CREATE TABLE seen (id xid8, setting text)");
        Listener listener = applying("l", (event, tx) -> Jdbc.execute(tx.connection(), """
                INSERT INTO seen VALUES (pg_current_xact_id(), current_setting('test.trace', true));
                SET LOCAL test.trace = 'behind'"""));
        backlog(listener.lanes(1), events(50, 5));

        start(node(db.pool(config -> config.setJdbcUrl(db.url() + "&" + driverSettings)))
                .listener(listener));
        awaitOnceInOrder("l", 50);

        assertThat(db.rows("SELECT DISTINCT attempt FROM effect")).containsExactly("1");
        assertThat(db.rows("SELECT count(DISTINCT id), count(*) FILTER (WHERE setting = 'behind') FROM seen"))
                .containsExactly("50 0");
    }

    @Test
    void aCommitThatFailsInAChainChargesItsOwnEvent() {
        db.execute("CREATE TABLE once (id text UNIQUE DEFERRABLE INITIALLY DEFERRED); INSERT INTO once VALUES ('e20')");
        Listener listener =
                applying("l", (event, tx) -> Jdbc.execute(tx.connection(), "INSERT INTO once VALUES (?)", event.id()));
        backlog(listener.lanes(1), events(40, 40));

        start(listener);

        awaitPending("e20 failed 3");
        awaitOnceInOrder("l", 39);
    }

    @Test
    void aTakeThatFailsInAChainChargesNoEvent() {
        Listener listener = applying("l").lanes(1).retry(Retry.attempts(1));
        backlog(listener, events(40, 1));
        db.execute("""
                CREATE SEQUENCE tries;
                CREATE FUNCTION fail_once() RETURNS trigger LANGUAGE plpgsql AS $$
                BEGIN
                    IF nextval('tries') = 1 THEN RAISE EXCEPTION 'once'; END IF;
                    RETURN NEW;
                END $$;
                CREATE TRIGGER fail_once BEFORE INSERT ON waybill_claim
                FOR EACH ROW WHEN (NEW.event_id = 'e20') EXECUTE FUNCTION fail_once()""");

        start(listener);

        awaitOnceInOrder("l", 40);
        assertThat(db.number("SELECT last_value FROM tries")).isEqualTo(2);
        assertThat(db.rows("SELECT DISTINCT attempt FROM effect")).containsExactly("1");
    }

    @Test
    void aLaneThatKeepsUpDoesNotReadTheLog() {
        Waybill waybill = start(applying("l").lanes(1));
        db.execute("""
                CREATE SEQUENCE reads;
                ALTER FUNCTION waybill_filter RENAME TO real_filter;
                CREATE FUNCTION waybill_filter(s integer)
                RETURNS TABLE (patterns text[], plain_after bigint, paused boolean, incoming boolean) LANGUAGE sql
                AS 'SELECT nextval(''reads''); SELECT * FROM real_filter(s)'""");
        int[] sent = {0};

        // It goes on until two events in a row are near enough in time.
        Wait.until(() -> {
            long reads = db.number("SELECT last_value FROM reads");
            publish(waybill, event("e" + ++sent[0], "k"));
            awaitCount("l", sent[0]);
            return reads > 1 && db.number("SELECT last_value FROM reads") == reads;
        });

        awaitOnceInOrder("l", sent[0]);
    }
}
