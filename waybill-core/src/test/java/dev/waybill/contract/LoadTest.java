package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.testing.ChildJvm;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Large events and long backlogs. Times belong to the benchmark. */
@Tag("slow")
@Tag("policy")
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
}
