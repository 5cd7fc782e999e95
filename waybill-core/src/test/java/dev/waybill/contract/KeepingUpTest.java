package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.Page;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Lanes that keep up take their events from the log's tail, which must not show. */
class KeepingUpTest extends Contract {

    @Test
    void eventsFromTheTailWaitBehindTheirKey() {
        Waybill waybill = start(failingWhile(new AtomicBoolean(true), "l").lanes(1));
        publishAndAwait(waybill, "a", "b", "c");

        publish(waybill, event("bad", "k"), event("behind", "k"), event("other", "j"));
        awaitPending("bad failed 1", "behind waiting 0");
        awaitApplied("l", "a", "b", "c", "other");
    }

    @Test
    void aPauseStopsALaneThatKeepsUp() {
        Waybill waybill = start(applying("l").lanes(1), applying("witness").lanes(1));
        publishAndAwait(waybill, "a", "b", "c");

        waybill.operations().pause("l");
        publish(waybill, event("d", "k"), event("e", "k"));

        awaitApplied("witness", "a", "b", "c", "d", "e");
        assertThat(applied("l")).containsExactly("a", "b", "c");
    }

    @Test
    void eachListenerGetsTheWholePayloadToItself() {
        List<Integer> intact = new CopyOnWriteArrayList<>();
        Listener[] scribblers = Stream.of("l", "m")
                .map(name -> applying(name, (event, tx) -> {
                            if (Arrays.equals(event.payload(), new byte[event.payload().length])) {
                                intact.add(event.payload().length);
                            }
                            Arrays.fill(event.payload(), (byte) 1);
                        })
                        .lanes(1))
                .toArray(Listener[]::new);
        Waybill waybill = start(scribblers);
        int[] sizes = {1, 2, 3, 4096, 4097, 5, 100_000, 6};

        for (int i = 0; i < sizes.length; i++) {
            publish(waybill, NewEvent.bytes(TYPE, "image/png", new byte[sizes[i]]));
            awaitCount("l", i + 1);
            awaitCount("m", i + 1);
        }

        assertThat(intact).containsExactly(1, 1, 2, 2, 3, 3, 4096, 4096, 4097, 4097, 5, 5, 100_000, 100_000, 6, 6);
    }

    /** A narrowed subscription has fewer types than its node knows, and a newer node may have added others. */
    @Test
    void theTailServesOnlyALaneWhoseTypesAreJustTheNodes() throws SQLException {
        backlog(applying("l").lanes(1).on("other", byte[].class, (event, tx) -> {}), events(1, 1));
        try (Connection connection = db.begin()) {
            LaneStore lanes = Stores.open(engine, connection).lanes();
            List<Boolean> plain = new ArrayList<>();
            for (List<String> known : List.of(
                    List.of(TYPE, "other"), List.of(TYPE), List.of(TYPE, "others"), List.of(TYPE, "other", "third"))) {
                Page page =
                        lanes.read(connection, new LaneRef(1, 0, known, true), new Page.Limits(true, 9, 99, 99, 99));
                plain.add(page.cursor().plain());
            }
            assertThat(plain).containsExactly(true, false, false, false);
        }
    }

    private void publishAndAwait(Waybill waybill, String... ids) {
        for (int i = 0; i < ids.length; i++) {
            publish(waybill, event(ids[i], "k"));
            awaitCount("l", i + 1);
        }
    }
}
