package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TcpProxy;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Round trips per event, counted on the wire. They are medians, because a total would grow on a slow machine: a turn ends
 * after a time, and the next one reads its page again.
 */
@Tag("slow")
class RoundTripTest extends Contract {

    @Test
    void aTransactionOfOneStatementAndOneEvent() throws IOException, SQLException {
        TcpProxy proxy = countingProxy();
        Waybill waybill = start(node(spelledOut(proxy)).publishOnly());
        List<Long> counts = new ArrayList<>();

        for (int i = 0; i < 50; i++) {
            waybill.inTransaction(tx -> {
                counts.add(proxy.roundTrips());
                Jdbc.rows(tx.connection(), "SELECT 1");
                tx.publish(NewEvent.json(TYPE, "{}").withKey("k"));
            });
        }

        assertThat(db.number("SELECT max(key_version) FROM waybill_outbox")).isEqualTo(50);
        assertThat(medianStep(counts)).isEqualTo(engine == Engine.POSTGRESQL ? 2 : 3);
    }

    /** The listener's insert is one of them. */
    @ParameterizedTest
    @CsvSource({"false, 2, 2", "true, 1, 1"})
    void aBackloggedEvent(boolean grouped, long onPostgres, long onMySql) throws IOException {
        TcpProxy proxy = countingProxy();
        List<Long> counts = new CopyOnWriteArrayList<>();
        Listener listener =
                applying("l", (event, tx) -> counts.add(proxy.roundTrips())).lanes(1);
        backlog(grouped ? listener.grouped(500, Duration.ofMillis(500)) : listener, events(400, 100));

        start(node(spelledOut(proxy)).listener(listener));
        awaitOnceInOrder("l", 400);

        assertThat(medianStep(counts)).isEqualTo(engine == Engine.POSTGRESQL ? onPostgres : onMySql);
    }

    @Test
    void aHundredIdleSubscriptionsAddNoRoundTripsAndStillAdvance() throws IOException {
        TcpProxy proxy = countingProxy();
        var node = node(spelledOut(proxy)).listener(applying("l"));
        IntStream.range(0, 100)
                .forEach(i -> node.listener("idle" + i, "idle" + i + ".*", (event, tx) -> apply("idle", event, tx)));
        Waybill waybill = start(node);
        long before = proxy.roundTrips();

        for (int i = 1; i <= 20; i++) {
            publish(waybill, event("e" + i, "k"));
            awaitCount("l", i);
        }
        awaitOnceInOrder("l", 20);

        // Waking each of the 400 idle lanes even once would take 800.
        assertThat(proxy.roundTrips() - before).isLessThan(800);
        assertThat(db.rows("SELECT count(*), min(position) FROM waybill_cursor WHERE NOT split_off"))
                .containsExactly("404 20");
    }

    /** How often a node polls, wakes the others and borrows a connection depends on how long the test takes. */
    private TcpProxy countingProxy() throws IOException {
        TcpProxy proxy = proxy();
        proxy.leaveOut(
                Pattern.compile("waybill_sequence|waybill_poll|waybill_inconsistencies|waybill_notify|autocommit"));
        return proxy;
    }

    /** A prepared statement would go by its name, which the proxy could not tell from the others. */
    private DataSource spelledOut(TcpProxy proxy) {
        String url = db.server().url(db.name(), proxy.port());
        return db.pool(config -> config.setJdbcUrl(engine == Engine.POSTGRESQL ? url + "&prepareThreshold=0" : url));
    }

    private static long medianStep(List<Long> counts) {
        long[] steps = IntStream.range(1, counts.size())
                .mapToLong(i -> counts.get(i) - counts.get(i - 1))
                .sorted()
                .toArray();
        return steps[steps.length / 2];
    }
}
