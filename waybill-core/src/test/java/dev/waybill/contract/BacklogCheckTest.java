package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.StartFrom;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.internal.store.InspectionStore;
import dev.waybill.internal.store.InspectionStore.Place;
import dev.waybill.spi.PayloadCodec;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.LogCapture;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a starting node says about the events that its listeners still owe. */
@Tag("slow")
class BacklogCheckTest extends Contract {

    private static final Duration LATER = Duration.ofDays(1);
    private static final String FITS = "{\"amount\": 1}";
    private static final String MISFITS = "{\"amount\": \"many\"}";

    record Paid(int amount) {}

    @Test
    void itWarnsOncePerListenerAndTypeAboutEventsInEveryPlace() {
        Listener listener = reading("l", "test.*");
        ExternalListener external = ExternalListener.named("x").on(TYPE, Paid.class, event -> {});
        try (Waybill before = node().listener(listener).listener(external).start()) {
            publish(before, misfit("failed").withKey("k"), fit("behind").withKey("k"));
            awaitFailed(before, "l");
            awaitFailed(before, "x");
            awaitRest();
            before.operations().pauseAll();
            publish(before, misfit("logged"));
            awaitSequenced();
        }
        backlog(
                listener,
                List.of(
                        misfit("unsequenced"),
                        misfit("scheduled").scheduledAfter(LATER),
                        NewEvent.json("test.other", MISFITS).withId("other"),
                        NewEvent.json("test.sound", FITS)));

        List<String> warnings = warningsAtStart(node().listener(listener).listener(external));

        assertThat(warnings).hasSize(3);
        for (String name : List.of("l", "x")) {
            assertThat(warnings)
                    .anySatisfy(line -> assertThat(line)
                            .contains("listener " + name, "4 of 5 sampled " + TYPE, "\"failed\"", "as Paid"));
        }
        assertThat(warnings)
                .anySatisfy(line -> assertThat(line).contains("listener l", "1 of 1 sampled test.other", "\"other\""));
    }

    @Test
    void itSaysNothingAboutWhatFitsOrIsNotOwed() {
        try (Waybill early = node().start()) {
            publish(early, misfit("before-the-listener"));
        }
        Listener old = applying("l")
                .on("test.elsewhere", byte[].class, (event, tx) -> {})
                .startFrom(StartFrom.now());
        try (Waybill before = node().listener(old).start()) {
            publish(before, misfit("applied"));
            awaitOnceInOrder("l", 1);
            before.operations().pauseAll();
        }
        // As if the other lanes had not got that far.
        db.execute("""
                UPDATE waybill_cursor SET position = 0
                WHERE (SELECT bucket FROM waybill_log WHERE event_id = 'applied') NOT BETWEEN first_bucket AND last_bucket""");
        backlog(
                old,
                List.of(
                        fit("fits"),
                        NewEvent.json("test.elsewhere", MISFITS),
                        NewEvent.json("test.unwanted", MISFITS).scheduledAfter(LATER)));

        assertThat(warningsAtStart(node().listener(reading("l", TYPE)))).isEmpty();
    }

    @Test
    void itLeavesOutIncomingEventsThatTheListenerDoesNotWant() {
        ExternalListener listener =
                ExternalListener.named("x").withoutIncoming().on(TYPE, Paid.class, event -> {});
        backlog(listener, List.of(misfit("incoming")));
        db.execute("UPDATE waybill_outbox SET incoming = true");

        assertThat(warningsAtStart(node().listener(listener))).isEmpty();
    }

    @Test
    void aCommonTypeCrowdsOutNeitherARareOneNorAnotherPlace() {
        Listener listener = reading("l", "test.*");
        List<NewEvent> events = new ArrayList<>(Collections.nCopies(500, NewEvent.json(TYPE, MISFITS)));
        events.add(NewEvent.json("test.rare", MISFITS));
        backlog(listener, events);
        try (Waybill sequencer = node().start()) {
            publish(sequencer, NewEvent.json("test.later", MISFITS).scheduledAfter(LATER));
            awaitSequenced();
        }

        assertThat(String.join("\n", warningsAtStart(node().listener(listener).startPaused())))
                .contains("98 of 98 sampled " + TYPE, "1 of 1 sampled test.rare", "1 of 1 sampled test.later");
    }

    @Test
    void aSampleReadsOnlyTheFrontOfEachPlace() throws SQLException {
        Listener listener = reading("l", TYPE);
        NewEvent event = NewEvent.json(TYPE, FITS);
        backlog(listener, Collections.nCopies(4000, event));
        try (Waybill sequencer = node().start()) {
            sequencer.operations().pauseAll();
            awaitSequenced();
        }
        backlog(listener, Collections.nCopies(2000, event));
        backlog(listener, Collections.nCopies(2000, event.scheduledAfter(LATER)));
        db.execute("UPDATE waybill_cursor SET position = 2000");
        db.execute("""
                INSERT INTO waybill_pending (position, subscription_id, bucket, state, type)
                SELECT position, s.id, bucket, 'failed', type FROM waybill_log, waybill_subscription s
                WHERE position <= 2000""");
        int id = (int) db.number("SELECT id FROM waybill_subscription");

        try (Connection connection = db.begin()) {
            InspectionStore store = Stores.open(engine, connection).inspection();
            store.begin(connection);
            for (Place place : Place.values()) {
                long before = rowsRead(connection);
                assertThat(store.owed(connection, id, List.of(TYPE), place, 60, 5))
                        .hasSize(5);
                assertThat(store.owed(connection, id, List.of("test.absent"), place, 60, 5))
                        .isEmpty();
                assertThat(rowsRead(connection) - before).as("%s", place).isBetween(1L, 1500L);
            }
        }
    }

    @Test
    void largePayloadsEndTheSampleEarly() {
        Listener listener = reading("l", TYPE);
        NewEvent large = NewEvent.bytes(TYPE, "application/octet-stream", new byte[1 << 20]);
        backlog(listener, Collections.nCopies(70, large.scheduledAfter(LATER)));
        AtomicInteger decoded = new AtomicInteger();

        start(node().listener(listener).codec(decodingAs(() -> new Paid(decoded.incrementAndGet()))));

        assertThat(decoded.get()).isBetween(1, 64);
    }

    @Test
    void itWaitsForNoLockAndRunsOnOneSerializableConnection() throws SQLException {
        Listener listener = reading("l", TYPE);
        backlog(listener, List.of(misfit("locked").scheduledAfter(LATER)));
        WaybillBuilder node = node(db.pool(config -> {
            config.setMaximumPoolSize(1);
            config.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
        }));

        try (Connection holder = db.begin()) {
            Jdbc.rows(holder, "SELECT event_id FROM waybill_scheduled FOR UPDATE");
            assertThat(warningsAtStart(node.listener(listener)))
                    .singleElement()
                    .asString()
                    .contains("\"locked\"");
        }
    }

    @Test
    void aFailureOfTheCheckDoesNotFailTheStart() {
        Listener listener = reading("l", TYPE);
        backlog(listener, List.of(fit("e")));
        AtomicBoolean broken = new AtomicBoolean(true);
        PayloadCodec codec = decodingAs(() -> {
            if (broken.getAndSet(false)) {
                throw new AssertionError("a value from the payload");
            }
            return new Paid(1);
        });

        assertThat(warningsAtStart(node().listener(listener).codec(codec)))
                .singleElement()
                .asString()
                .contains("Could not check", "AssertionError")
                .doesNotContain("a value from the payload");
        awaitApplied("l", "e");
    }

    @Test
    void aNodeThatOnlyPublishesChecksNothing() {
        Listener listener = reading("l", TYPE);
        backlog(listener, List.of(misfit("e")));

        assertThat(warningsAtStart(node().listener(listener).publishOnly())).isEmpty();
    }

    private List<String> warningsAtStart(WaybillBuilder node) {
        try (LogCapture log = new LogCapture()) {
            start(node);
            return log.text()
                    .lines()
                    .filter(line -> line.contains("WARN") && line.contains("BacklogCheck"))
                    .toList();
        }
    }

    /** By the server's own counters, which on MySQL include temporary tables. */
    private long rowsRead(Connection connection) throws SQLException {
        String query = engine == Engine.POSTGRESQL
                ? "SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables"
                : "SHOW SESSION STATUS WHERE variable_name IN ('Handler_read_next', 'Handler_read_rnd_next')";
        return Jdbc.rows(connection, query).stream()
                .mapToLong(row -> Long.parseLong(row.replaceAll("\\D", "")))
                .sum();
    }

    private void awaitSequenced() {
        Wait.until(() -> db.number("SELECT count(*) FROM waybill_outbox") == 0);
    }

    private static Listener reading(String name, String pattern) {
        return Listener.named(name).on(pattern, Paid.class, (event, tx) -> apply(name, event, tx));
    }

    private static NewEvent fit(String id) {
        return NewEvent.json(TYPE, FITS).withId(id);
    }

    private static NewEvent misfit(String id) {
        return NewEvent.json(TYPE, MISFITS).withId(id);
    }

    private static PayloadCodec decodingAs(Supplier<Paid> payload) {
        return new PayloadCodec() {
            @Override
            public byte[] encode(Object value) {
                throw new UnsupportedOperationException();
            }

            @Override
            public <T> T decode(byte[] bytes, Class<T> type) {
                return type.cast(payload.get());
            }
        };
    }
}
