package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Event;
import dev.waybill.FailedEvent;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.PermanentFailure;
import dev.waybill.Transaction;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded sequences of publishes, rollbacks, failures, restarts, retries and skips, checked against {@link Model}. */
@Tag("slow")
class ModelTest extends Contract {

    private final Set<String> mended = ConcurrentHashMap.newKeySet();
    private final List<Waybill> nodes = new ArrayList<>();
    private final Map<String, String> keys = new HashMap<>();
    private Random random;
    private Model model;
    private Listener listener;
    private int published;

    /** Each event's header says how many of its attempts fail, or that it fails for good. */
    private record Planned(String id, String key, int failures) {
        static final int PERMANENT = -1;

        NewEvent toEvent() {
            NewEvent event = event(id).withHeader("failures", String.valueOf(failures));
            return key == null ? event : event.withKey(key);
        }
    }

    /** The promises, with no concurrency: what must have been applied once all is quiet. */
    private static final class Model {
        final boolean ordered;
        final List<Planned> log = new ArrayList<>();
        final Map<String, String> decisions = new HashMap<>();

        Model(boolean ordered) {
            this.ordered = ordered;
        }

        void commit(List<Planned> events) {
            for (Planned event : events) {
                if (log.stream().noneMatch(earlier -> earlier.id().equals(event.id()))) {
                    log.add(event);
                }
            }
        }

        /** Each event that was not skipped, with its version and attempt if applied, or with its pending state. */
        List<String> expected() {
            List<String> rows = new ArrayList<>();
            Map<String, Integer> versions = new HashMap<>();
            List<String> blocked = new ArrayList<>();
            for (Planned event : log) {
                int version = event.key() == null ? 0 : versions.merge(event.key(), 1, Integer::sum);
                String decision = decisions.getOrDefault(event.id(), "");
                if (blocked.contains(event.key())) {
                    rows.add(event.id() + " waiting 0");
                } else if (decision.equals("retried")) {
                    rows.add(event.id() + " " + version + " 1");
                } else if (event.failures() >= 0 && event.failures() < QUICK.attempts()) {
                    rows.add(event.id() + " " + version + " " + (event.failures() + 1));
                } else if (decision.isEmpty()) {
                    rows.add(event.id() + " failed " + (event.failures() < 0 ? 1 : QUICK.attempts()));
                    if (ordered && event.key() != null) {
                        blocked.add(event.key());
                    }
                }
            }
            return rows;
        }
    }

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("waybill.seeds", 12));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void behavesLikeTheModel(long seed) throws SQLException {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        model = new Model(seed % 4 != 0);
        listener = newListener(seed);
        nodes.add(start(listener));
        nodes.add(start(listener));

        for (int round = 0; round < 5; round++) {
            for (int transaction = 0; transaction < 8; transaction++) {
                runTransaction();
            }
            if (random.nextBoolean()) {
                nodes.remove(0).close();
                nodes.add(start(listener));
            }
            awaitModel();
            decideSomeFailures();
        }
        awaitModel();
        awaitRest();
        assertThat(actual()).containsExactlyInAnyOrderElementsOf(model.expected());
        if (model.ordered) {
            assertThat(db.rows("""
                    SELECT a.event_id FROM effect a JOIN effect b
                    ON a.event_key = b.event_key AND a.n < b.n AND a.version > b.version""")).isEmpty();
        }
    }

    private Listener newListener(long seed) {
        Listener named = Listener.named("l").lanes(1 + random.nextInt(4));
        if (seed % 3 == 0) {
            named.onBatch(TYPE, byte[].class, (events, tx) -> {
                for (Event<byte[]> event : events) {
                    handle(event, tx);
                }
            });
        } else {
            named.on(TYPE, byte[].class, this::handle);
        }
        if (seed % 3 == 1) {
            named.grouped();
        }
        return model.ordered ? named : named.unordered();
    }

    private void handle(Event<byte[]> event, Transaction tx) throws SQLException {
        apply("l", event, tx);
        int failures = mended.contains(event.id())
                ? 0
                : Integer.parseInt(event.headers().get("failures"));
        if (failures == Planned.PERMANENT) {
            throw new PermanentFailure("planned");
        }
        if (event.attempt() <= failures) {
            throw new IllegalStateException("planned");
        }
    }

    private void runTransaction() throws SQLException {
        Waybill node = nodes.get(random.nextInt(nodes.size()));
        List<Planned> kept = new ArrayList<>();
        try (Connection connection = db.begin()) {
            for (int call = random.nextInt(3); call >= 0; call--) {
                Savepoint savepoint = connection.setSavepoint();
                List<Planned> events = random.ints(1 + random.nextInt(8))
                        .mapToObj(any -> plan())
                        .toList();
                node.publishAll(
                        connection, events.stream().map(Planned::toEvent).toList());
                if (random.nextInt(5) == 0) {
                    connection.rollback(savepoint);
                } else {
                    kept.addAll(events);
                }
            }
            if (random.nextInt(5) == 0) {
                connection.rollback();
            } else {
                connection.commit();
                model.commit(kept);
            }
        }
    }

    private Planned plan() {
        published++;
        String id = "e" + (random.nextInt(10) == 0 ? 1 + random.nextInt(published) : published);
        // A repeat has the key that its id had before.
        String drawn = keys.computeIfAbsent(id, any -> random.nextInt(8) == 0 ? "" : "k" + random.nextInt(10));
        String key = drawn.isEmpty() ? null : drawn;
        return new Planned(id, key, random.nextInt(8) == 0 ? random.nextInt(-1, 4) : 0);
    }

    private void decideSomeFailures() {
        for (FailedEvent failed : nodes.get(0).operations().failed("l", 1000)) {
            String id = failed.event().id();
            int choice = random.nextInt(5);
            if (choice < 2) {
                mended.add(id);
                model.decisions.put(id, "retried");
                assertThat(nodes.get(0).operations().retry(failed)).isTrue();
            } else if (choice < 4) {
                model.decisions.put(id, "skipped");
                assertThat(nodes.get(1).operations().skip(failed, "planned")).isTrue();
            }
        }
    }

    private void awaitModel() {
        List<String> expected = model.expected().stream().sorted().toList();
        Wait.untilAsserted(() -> assertThat(actual().stream().sorted().toList()).isEqualTo(expected));
    }

    private List<String> actual() {
        List<String> rows = new ArrayList<>(db.rows("SELECT event_id, version, attempt FROM effect"));
        rows.addAll(pending());
        return rows;
    }
}
