package dev.waybill.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.EventName;
import dev.waybill.Failures;
import dev.waybill.GuardedRequest;
import dev.waybill.GuardedResponse;
import dev.waybill.Migrations;
import dev.waybill.Operations;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.Replay;
import dev.waybill.RequestGuard;
import dev.waybill.SetAside;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.assertj.core.api.SoftAssertions;
import org.assertj.core.api.junit.jupiter.InjectSoftAssertions;
import org.assertj.core.api.junit.jupiter.SoftAssertionsExtension;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** From the released commit's own code to this checkout's. */
@ParameterizedClass
@MethodSource("engines")
@ExtendWith(SoftAssertionsExtension.class)
@Tag("slow")
class UpgradeTest extends Nodes {

    /** How many events and claims the database holds when it is migrated under load. */
    private static final long HISTORY =
            Long.parseLong(System.getenv().getOrDefault("WAYBILL_TEST_UPGRADE_EVENTS", "1000"));

    private static final Map<String, String> MESSAGE =
            Map.of("specversion", "1.0", "id", "received", "source", "/far", "type", ISSUED, "partitionkey", "far");

    @Parameter
    String engine;

    @InjectSoftAssertions
    SoftAssertions softly;

    private final Application.World world = new Application.World(keyring.toJson());
    private final List<Application> running = new ArrayList<>();

    static Stream<String> engines() {
        String only = System.getenv().getOrDefault("WAYBILL_TEST_ONLY", "");
        return Stream.of((only.isEmpty() ? "postgresql,mysql,mariadb" : only).split(",", -1));
    }

    @Override
    String engine() {
        return engine;
    }

    @Override
    boolean startsUnmigrated() {
        return true;
    }

    @BeforeEach
    void createEffects() {
        db.execute("""
                CREATE TABLE effect (
                    n SERIAL PRIMARY KEY, listener VARCHAR(20), event_id VARCHAR(20), event_key VARCHAR(20),
                    version BIGINT, attempt INT, payload VARCHAR(200))""");
    }

    @AfterEach
    void stopNodes() {
        running.forEach(Application::close);
    }

    @Test
    void everyStateThatTheReleaseLeftIsFoundWholeAndNothingIsRepeated() throws Exception {
        leaveWorkInEveryState();
        Application released = start(Release.application(), pool, false);
        released.resume("ledger");
        released.publish("plain", "backlog 1", "backlog 2");
        List<String> published = List.of(
                "done",
                "bad",
                "behind bad",
                "bad skipped",
                "behind skipped",
                "flaky",
                "behind flaky",
                "leased",
                "behind leased",
                "tomorrow",
                "while paused",
                "backlog 1",
                "backlog 2");
        List<Map<String, String>> fates =
                published.stream().map(released::fates).toList();
        Map<String, String> status = released.status();
        softly.assertThat(status.get("ledger")).contains("lanes=5", "retrying=1 waiting=2 failed=1");
        softly.assertThat(applied("ledger")).contains("done", "behind skipped").doesNotContain("while paused");
        released.close();
        List<String> progress = progress();
        softly.assertThat(schemaVersion()).isEqualTo(1);

        Application upgraded = start(new Invoicing(), pool, false);

        softly.assertThat(schemaVersion()).isEqualTo(Migrations.latestVersion());
        softly.assertThat(progress()).isEqualTo(progress);
        softly.assertThat(published.stream().map(upgraded::fates).toList()).isEqualTo(fates);
        softly.assertThat(upgraded.status()).isEqualTo(status);
        upgraded.close();

        world.mended.countDown();
        upgraded = start(new Invoicing(), pool, true);
        upgraded.publish("plain", "done");
        softly.assertThat(upgraded.receive(MESSAGE, invoice(TAX_ID))).isEqualTo("DUPLICATE");
        upgraded.publish("failing", "also behind bad");
        upgraded.publish("plain", "new");
        awaitRest("ledger");
        softly.assertThat(applied("ledger"))
                .containsExactlyInAnyOrder(
                        "done",
                        "behind skipped",
                        "leased",
                        "behind leased",
                        "received",
                        "while paused",
                        "backlog 1",
                        "backlog 2",
                        "new");
        softly.assertThat(applied("audit")).doesNotContain("while paused", "new");
        softly.assertThat(calledIds()).containsOnlyOnce("leased").doesNotContain("behind leased", "tomorrow");

        upgraded.close();
        // Two days pass.
        db.execute("UPDATE waybill_scheduled SET due_at = due_at - INTERVAL '2' DAY");
        db.execute("UPDATE waybill_pending SET due_at = due_at - INTERVAL '2' DAY");
        Operations operations = Operations.open(pool);
        operations.resume("audit");
        softly.assertThat(operations.retry(Failures.all())).isEqualTo(1);
        start(new Invoicing(), pool, true);
        List<String> own = Stream.concat(published.stream(), Stream.of("also behind bad", "new"))
                .toList();
        List<String> all = Stream.concat(own.stream(), Stream.of("received")).toList();
        List<String> unskipped =
                all.stream().filter(id -> !id.equals("bad skipped")).toList();
        awaitDelivered(all.size());
        operations.replay(Replay.from("ledger", 1));
        awaitRest("ledger");

        softly.assertThat(applied("ledger")).containsExactlyInAnyOrderElementsOf(unskipped);
        softly.assertThat(applied("audit")).containsExactlyInAnyOrderElementsOf(all);
        softly.assertThat(world.relayed).containsExactlyInAnyOrderElementsOf(own);
        softly.assertThat(calledIds()).hasSize(all.size() + 1).containsSubsequence("leased", "leased", "behind leased");
        softly.assertThat(Set.copyOf(world.calls))
                .as("the call whose outcome was unknown came again with its idempotency key")
                .hasSameSizeAs(all);
        softly.assertThat(db.rows("SELECT attempt FROM effect WHERE listener = 'ledger' AND event_id = 'flaky'"))
                .containsExactly("2");
        assertInOrderAndOpened();
        softly.assertThat(stored()).doesNotContain(NAME, TAX_ID);
        softly.assertThat(PersonalData.open(pool).find(Person.withField("taxId", TAX_ID, keyring)))
                .extracting(EventName::id)
                .containsAll(all);
        List<SetAside> setAside = operations.setAside(0, 10);
        softly.assertThat(setAside).hasSize(1);
        softly.assertThat(operations.setAsideMessage(setAside.get(0).id())).isPresent();
    }

    @Test
    void aReleasedNodeGoesOnPublishingAndLeavesDeliveryToNewOnes() throws Exception {
        start(Release.application(), pool, false).close();
        History.load(db, engine.equals("postgresql"), HISTORY);
        db.execute("UPDATE waybill_cursor SET position = ?", HISTORY);
        Application released = start(Release.application(), db.pool(16), true);
        Publishers publishers = new Publishers(released);
        Duration migration;
        try (publishers) {
            Wait.until(() -> applied("ledger").size() >= 30);
            softly.assertThat(schemaVersion()).isEqualTo(1);
            publishers.longestWait.set(0);

            long began = System.nanoTime();
            Migrations.defaults().apply(pool);
            migration = Duration.ofNanos(System.nanoTime() - began);

            publishers.awaitMore();
        }
        Duration longestWait = Duration.ofNanos(publishers.longestWait.get());
        System.out.printf(
                "%s with %d events: the migration took %d ms, and the longest publish %d ms.%n",
                engine, HISTORY, migration.toMillis(), longestWait.toMillis());
        softly.assertThat(longestWait).isLessThan(Duration.ofSeconds(2));

        released.publish("late", "late");
        softly.assertThat(released.receive(MESSAGE, invoice(TAX_ID))).isEqualTo("STORED");
        // A node without listeners moves those to the log, where only the released lanes can find them.
        RequestGuard guard = start(builder -> builder).requestGuard();
        GuardedRequest request =
                GuardedRequest.of("POST", "/", new byte[0]).withCaller("ada").withKey("k");
        guard.handle(request, tx -> GuardedResponse.of(201));
        softly.assertThat(guard.handle(request, tx -> GuardedResponse.of(200)).status())
                .isEqualTo(201);
        Wait.untilAsserted(() -> assertThat(released.problems())
                .anyMatch(problem -> problem.contains("listener ledger") && problem.contains("waybill_")));
        softly.assertThat(db.rows("SELECT event_id FROM effect")).doesNotContain("late");
        softly.assertThat(world.relayed).doesNotContain("late");

        start(new Invoicing(), pool, true).publish("late", "new");
        released.publish("late", "later");

        List<String> own = Stream.concat(publishers.published.stream(), Stream.of("late", "new", "later"))
                .toList();
        List<String> all = Stream.concat(own.stream(), Stream.of("received")).toList();
        awaitDelivered(all.size());
        softly.assertThat(applied("ledger")).containsExactlyInAnyOrderElementsOf(all);
        softly.assertThat(applied("audit")).containsExactlyInAnyOrderElementsOf(all);
        softly.assertThat(calledIds()).containsExactlyInAnyOrderElementsOf(all);
        softly.assertThat(Set.copyOf(world.relayed)).isEqualTo(Set.copyOf(own));
        // Where the migration is no single transaction, a relay can lose the procedure that records what it just sent.
        if (engine.equals("postgresql")) {
            softly.assertThat(world.relayed).doesNotHaveDuplicates();
        }
        softly.assertThat(db.rows("SELECT DISTINCT attempt FROM effect")).containsExactly("1");
        assertInOrderAndOpened();
    }

    /** Ends as a crash does, with an external call under way. */
    private void leaveWorkInEveryState() throws Exception {
        HikariDataSource own = db.pool(12);
        Application released = start(Release.application(), own, true);
        released.publish("plain", "done");
        released.publish("failing", "bad", "behind bad");
        released.publish("skipping", "bad skipped", "behind skipped");
        released.publish("retrying", "flaky", "behind flaky");
        released.publish("calling", "leased", "behind leased");
        released.scheduleForTomorrow("plain", "tomorrow");
        softly.assertThat(released.receive(MESSAGE, invoice(TAX_ID))).isEqualTo("STORED");
        softly.assertThat(released.receive(Map.of("specversion", "1.0"), "{}")).isEqualTo("SET_ASIDE");
        awaitFate(released, "bad skipped", "ledger", "FAILED 1");
        released.skip("bad skipped");
        released.addLanes("ledger", 5);
        awaitRest("audit");
        awaitRest("ledger");
        awaitFate(released, "bad", "ledger", "FAILED 1");
        awaitFate(released, "flaky", "ledger", "RETRYING 1");
        released.pause("audit");
        released.pause("ledger");
        released.publish("plain", "while paused");
        awaitRest("broker");
        Wait.until(() -> db.number("""
                SELECT count(*) FROM waybill_pending JOIN waybill_subscription s ON s.id = subscription_id
                WHERE s.name = 'mail'""") == 2 && calledIds().containsAll(List.of("leased", "while paused")));
        awaitFate(released, "leased", "mail", "RUNNING 1");
        own.close();
        released.close();
    }

    private Application start(Application application, DataSource dataSource, boolean delivers) {
        application.start(dataSource, world, delivers);
        running.add(application);
        return application;
    }

    private long schemaVersion() {
        return db.number("SELECT max(version) FROM waybill_migration");
    }

    private List<String> progress() {
        return Stream.of(
                        "SELECT subscription_id, first_bucket, last_bucket, position FROM waybill_cursor ORDER BY 1, 2",
                        "SELECT subscription_id, position, state, attempts, due_at, token, error FROM waybill_pending"
                                + " ORDER BY 1, 2",
                        "SELECT consumer, source, event_id FROM waybill_claim ORDER BY 1, 2, 3")
                .flatMap(query -> db.rows(query).stream())
                .toList();
    }

    private List<String> applied(String listener) {
        return db.rows("SELECT event_id FROM effect WHERE listener = ?", listener);
    }

    private List<String> calledIds() {
        return world.calls.stream()
                .map(call -> call.substring(0, call.lastIndexOf(' ')))
                .toList();
    }

    private static void awaitFate(Application application, String id, String subscription, String fate) {
        Wait.untilAsserted(() -> assertThat(application.fates(id)).containsEntry(subscription, fate));
    }

    /** Until its lanes are at the log's head, and all that they have parked is held. */
    private void awaitRest(String subscription) {
        Wait.until(() -> db.number("""
                SELECT (SELECT count(*) FROM waybill_outbox)
                     + (SELECT count(*) FROM waybill_cursor
                        WHERE subscription_id = s.id AND position < (SELECT max(position) FROM waybill_log))
                     + (SELECT count(*) FROM waybill_pending
                        WHERE subscription_id = s.id AND (state = 'running' OR state = 'due' AND attempts = 0))
                FROM waybill_subscription s WHERE name = ?""", subscription) == 0);
    }

    private void awaitDelivered(int events) {
        Wait.until(() -> applied("audit").size() >= events);
        Stream.of("ledger", "audit", "mail", "broker").forEach(this::awaitRest);
        Wait.untilAsserted(() ->
                assertThat(db.rows("SELECT state, error FROM waybill_pending")).isEmpty());
    }

    private void assertInOrderAndOpened() {
        softly.assertThat(db.rows("""
                SELECT listener, event_id FROM (
                    SELECT listener, event_id, version,
                           lag(version) OVER (PARTITION BY listener, event_key ORDER BY n) AS previous
                    FROM effect
                ) e WHERE version <= previous""")).as("effects out of order").isEmpty();
        softly.assertThat(db.rows("SELECT DISTINCT payload FROM effect")).containsExactly(invoice(TAX_ID));
    }

    /** Three threads that publish without a pause: two single events, and one pairs. Closing throws their first error. */
    private static final class Publishers implements AutoCloseable {
        final List<String> published = new CopyOnWriteArrayList<>();
        final AtomicLong longestWait = new AtomicLong();
        private final CompletableFuture<Void> threads;
        private volatile boolean closed;

        Publishers(Application application) {
            threads = CompletableFuture.allOf(IntStream.range(0, 3)
                    .mapToObj(number -> CompletableFuture.runAsync(
                            () -> publish(application, number), task -> new Thread(task).start()))
                    .toArray(CompletableFuture<?>[]::new));
        }

        void awaitMore() {
            int sofar = published.size();
            Wait.until(() -> published.size() >= sofar + 20 || threads.isDone());
        }

        @Override
        public void close() {
            closed = true;
            threads.join();
        }

        private void publish(Application application, int thread) {
            for (int i = 0; !closed; i++) {
                String id = thread + "-" + i;
                String[] ids = thread == 0 ? new String[] {id + "a", id + "b"} : new String[] {id};
                long began = System.nanoTime();
                application.publish("key " + thread + "-" + i % 20, ids);
                longestWait.accumulateAndGet(System.nanoTime() - began, Math::max);
                published.addAll(List.of(ids));
            }
        }
    }
}
