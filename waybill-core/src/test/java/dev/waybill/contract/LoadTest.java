package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.testing.ChildJvm;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Costs that can be counted. Times belong to the benchmark. */
class LoadTest extends Contract {

    /** At its full size, each backlog is larger than the heap. */
    @ParameterizedTest
    @CsvSource({"600, 1048576, 96m", "20, 16777216, 256m"})
    void aBacklogOfTheLargestEventsDrainsInASmallHeap(int size, int bytes, String heap) throws IOException {
        int count = bulk(size);
        try (Waybill publisher = node().maxPayloadBytes(bytes)
                .listener(applying("l").lanes(8))
                .publishOnly()
                .start()) {
            NewEvent large = NewEvent.bytes(TYPE, "application/octet-stream", new byte[bytes]);
            IntStream.range(0, count).forEach(i -> publish(publisher, large.withKey("k" + i % 50)));
        }

        ChildJvm child = closeLater(new ChildJvm(
                List.of("-Xmx" + heap, "-XX:+ExitOnOutOfMemoryError"), ChildNode.class, db.url(), "APPLY", "true"));

        Wait.until(() -> !child.isAlive() || db.number("SELECT count(*) FROM effect") >= count);
        assertThat(child.isAlive()).isTrue();
        awaitOnceInOrder("l", count);
    }

    @ParameterizedTest
    @CsvSource({"false, 3.1", "true, 1.2"})
    void drainingTakesFewRoundTripsBesideTheListenersOwn(boolean grouped, double mostPerEvent) throws IOException {
        Listener listener = grouped ? applying("l").grouped(500, Duration.ofMillis(500)) : applying("l");
        backlog(listener.lanes(1), events(2000, 100));
        TcpProxy proxy = countingProxy();

        start(node(through(proxy)).listener(listener));
        awaitCount("l", 2000);

        // The listener's insert is one of them, and the fraction pays for the start and for reading pages.
        assertThat(proxy.roundTrips() / 2000.0).isBetween(1.0, mostPerEvent);
    }

    @Test
    void anOversizedRetryDoesNotWaitForTheWholeBacklog() {
        Listener listener = applying("l", (event, tx) -> {
            if (event.id().equals("large") && event.attempt() == 1) {
                throw new IllegalStateException("once");
            }
        });
        try (Waybill publisher = node().maxPayloadBytes(4 << 20)
                .listener(listener.lanes(1))
                .publishOnly()
                .start()) {
            publish(
                    publisher,
                    NewEvent.bytes(TYPE, "image/png", new byte[3 << 20]).withId("large"));
            publisher.inTransaction(tx -> tx.publishAll(events(3000, 10)));
        }
        start(listener);

        awaitCount("l", 3001);
        assertThat(applied("l").indexOf("large")).isLessThan(2000);
    }

    @Test
    void aHundredIdleSubscriptionsAddNoRoundTripsAndStillAdvance() throws IOException {
        TcpProxy proxy = countingProxy();
        var node = node(through(proxy)).listener(applying("l"));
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
        assertThat(proxy.roundTrips() - before).isLessThan(400);
        assertThat(db.rows("SELECT count(*), min(position) FROM waybill_cursor"))
                .containsExactly("404 20");
    }

    /** On MySQL, how often a node polls and borrows a connection depends on how long the test takes. */
    private TcpProxy countingProxy() throws IOException {
        TcpProxy proxy = proxy();
        if (engine != Engine.POSTGRESQL) {
            proxy.leaveOut(Pattern.compile("waybill_sequence|waybill_survey|autocommit"));
        }
        return proxy;
    }
}
