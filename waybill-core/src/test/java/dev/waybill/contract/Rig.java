package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Event;
import dev.waybill.FailedEvent;
import dev.waybill.Handler;
import dev.waybill.Listener;
import dev.waybill.Migrations;
import dev.waybill.NewEvent;
import dev.waybill.PermanentFailure;
import dev.waybill.Retry;
import dev.waybill.Subscriber;
import dev.waybill.Trace;
import dev.waybill.Transaction;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.internal.node.Databases;
import dev.waybill.internal.store.TableNames;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/**
 * A database of its own for each test, with a table {@code effect} that has no unique key on events, so that repeats
 * show. On PostgreSQL nodes poll only every hour, so what arrives there has come by a wake-up.
 */
@Timeout(180)
public abstract class Rig {

    protected static final String TYPE = "test.thing.happened";
    protected static final Retry QUICK = new Retry(3, Duration.ofMillis(5), Duration.ofMillis(20));

    protected TestDatabase db;

    /** Null unless {@link InMemoryTest} runs the test. */
    InMemory memory;

    private final Deque<AutoCloseable> toClose = new ConcurrentLinkedDeque<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    protected abstract Engine engine();

    /** Whether the tests are about installing Waybill. Otherwise they begin with its tables in place. */
    protected boolean startsUnmigrated() {
        return false;
    }

    @BeforeEach
    final void createDatabase() {
        if (startsUnmigrated() || memory != null) {
            db = closeLater(engine().server().newDatabase());
            db.execute(engine().sql.effectTable());
        } else {
            db = closeLater(engine().server().newDatabase(engine().migrated));
        }
    }

    @AfterEach
    final void closeAll() throws Exception {
        threads.shutdownNow();
        while (!toClose.isEmpty()) {
            toClose.pop().close();
        }
    }

    protected final <T extends AutoCloseable> T closeLater(T resource) {
        toClose.push(resource);
        return resource;
    }

    protected final <T> Future<T> inBackground(Callable<T> task) {
        return threads.submit(task);
    }

    /** Runs the task on so many threads at once, and returns their results. */
    protected final <T> List<T> inParallel(int count, Numbered<T> task) throws Exception {
        List<Future<T>> running = IntStream.range(0, count)
                .mapToObj(number -> inBackground(() -> task.run(number)))
                .toList();
        List<T> results = new ArrayList<>();
        for (Future<T> future : running) {
            results.add(future.get());
        }
        return results;
    }

    protected interface Numbered<T> {
        T run(int number) throws Exception;
    }

    protected final WaybillBuilder node() {
        return node(db.pool(10));
    }

    protected final WaybillBuilder node(DataSource dataSource) {
        return Waybill.builder(dataSource)
                .pollInterval(engine().pollInterval())
                .drainTimeout(Duration.ofSeconds(5))
                .retry(QUICK);
    }

    protected final Waybill start(WaybillBuilder node) {
        return closeLater((memory == null ? node : node.manualDelivery(memory)).start());
    }

    protected final Waybill start(Subscriber<?>... listeners) {
        WaybillBuilder node = node();
        for (Subscriber<?> listener : listeners) {
            node.listener(listener);
        }
        return start(node);
    }

    /** Runs only the first migration, as the first release did. */
    protected final void installSchemaOne() throws SQLException {
        boolean postgres = engine() == Engine.POSTGRESQL;
        try (Connection connection = db.begin()) {
            Databases.offline(
                            postgres ? Migrations.Database.POSTGRESQL : Migrations.Database.MYSQL,
                            TableNames.DEFAULT.inSchema(postgres ? "public" : db.name()))
                    .schema()
                    .migrate(connection, 1);
        }
    }

    /** Registers the listener and publishes the events while no node delivers. */
    protected final void backlog(Subscriber<?> listener, List<NewEvent> events) {
        try (Waybill publisher = node().listener(listener).publishOnly().start()) {
            publisher.inTransaction(tx -> tx.publishAll(events));
        }
    }

    protected final TcpProxy proxy() throws IOException {
        return closeLater(new TcpProxy(db.server().port()));
    }

    protected final DataSource through(TcpProxy proxy) {
        return db.pool(config -> {
            config.setJdbcUrl(db.server().url(db.name(), proxy.port()));
            // Or a connection that is opened into silence would block the pool for ever.
            if (engine() == Engine.POSTGRESQL) {
                config.addDataSourceProperty("loginTimeout", "3");
            } else {
                config.addDataSourceProperty("connectTimeout", "3000");
                config.addDataSourceProperty("socketTimeout", "5000");
            }
        });
    }

    protected static NewEvent event(String id) {
        return NewEvent.json(TYPE, "{}").withId(id);
    }

    protected static NewEvent event(String id, String key) {
        return event(id).withKey(key);
    }

    /** Events e0, e1 and so on, dealt out to so many keys. */
    protected static List<NewEvent> events(int count, int keys) {
        return IntStream.range(0, count)
                .mapToObj(i -> event("e" + i, "k" + i % keys))
                .toList();
    }

    /** Publishes each event in a transaction of its own. */
    protected static void publish(Waybill waybill, Object... events) {
        for (Object event : events) {
            waybill.inTransaction(tx -> tx.publish(event));
        }
    }

    protected static void apply(String listener, Event<?> event, Transaction tx) throws SQLException {
        applyAll(listener, List.of(event), tx);
    }

    protected static void applyAll(String listener, List<? extends Event<?>> events, Transaction tx)
            throws SQLException {
        Jdbc.execute(
                tx.connection(),
                "INSERT INTO effect (listener, event_id, event_key, version, attempt) VALUES "
                        + String.join(", ", Collections.nCopies(events.size(), "(?, ?, ?, ?, ?)")),
                events.stream()
                        .flatMap(event ->
                                Stream.<Object>of(listener, event.id(), event.key(), event.version(), event.attempt()))
                        .toArray());
    }

    /** A listener for {@link #TYPE} that writes its effect. */
    protected static Listener applying(String name) {
        return applying(name, (event, tx) -> {});
    }

    /** A listener for {@link #TYPE} that writes its effect and then does something more. */
    protected static Listener applying(String name, Handler<byte[]> afterwards) {
        return Listener.named(name).on(TYPE, byte[].class, (event, tx) -> {
            apply(name, event, tx);
            afterwards.handle(event, tx);
        });
    }

    /** The ids that the listener has applied, in that order. */
    protected final List<String> applied(String listener) {
        return db.rows("SELECT event_id FROM effect WHERE listener = ? ORDER BY n", listener);
    }

    /** Waits until the listener has applied exactly these ids, in this order. */
    protected final void awaitApplied(String listener, String... ids) {
        awaitCount(listener, ids.length);
        assertThat(applied(listener)).containsExactly(ids);
    }

    /** The deadline is for the next hundred effects, so that it finds a stall and not a busy machine. */
    protected final void awaitCount(String listener, int count) {
        AtomicLong seen = new AtomicLong();
        while (seen.get() < count) {
            long least = Math.min(seen.get() + 100, count);
            Wait.untilAsserted(() -> {
                seen.set(effectsOf(listener));
                assertThat(seen.get())
                        .as("effects of %s, on the way to %d", listener, count)
                        .isGreaterThanOrEqualTo(least);
            });
        }
    }

    private long effectsOf(String listener) {
        catchUp();
        return db.number("SELECT count(*) FROM effect WHERE listener = ?", listener);
    }

    /** A node in memory works only when it is told to. */
    final void catchUp() {
        if (memory != null) {
            memory.catchUp();
        }
    }

    /** The ids of the events that wait for their time. */
    final List<String> waiting() {
        return memory != null
                ? memory.scheduled()
                : db.rows("SELECT event_id FROM waybill_scheduled ORDER BY event_id");
    }

    /** How many events have gone out. */
    final long logged() {
        return memory != null ? memory.logged() : db.number("SELECT count(*) FROM waybill_log");
    }

    /** Waits for so many effects, and checks that there are no others and that each key went 1, 2, 3. */
    protected final void awaitOnceInOrder(String listener, int count) {
        awaitCount(listener, count);
        awaitRest();
        assertThat(db.rows("SELECT count(*), count(DISTINCT event_id) FROM effect WHERE listener = ?", listener))
                .containsExactly(count + " " + count);
        assertThat(db.rows("""
                SELECT event_key, version FROM (
                    SELECT event_key, version, row_number() OVER (PARTITION BY event_key ORDER BY n) AS place
                    FROM effect WHERE listener = ? AND event_key IS NOT NULL
                ) e WHERE version <> place LIMIT 5""", listener)).as("effects out of order").isEmpty();
    }

    /** Waits until nothing more will happen without a person, so that a test can say what did not. */
    protected final void awaitRest() {
        if (memory != null) {
            catchUp();
            return;
        }
        Wait.until(() -> {
            engine().sql.askForSurvey(db);
            return db.number("""
                    SELECT (SELECT count(*) FROM waybill_outbox)
                         + (SELECT count(*) FROM waybill_pending WHERE state IN ('due', 'running'))
                         + (SELECT count(*) FROM waybill_cursor WHERE position < (SELECT max(position) FROM waybill_log))
                    """) == 0;
        });
    }

    /** Each pending row as its event's id, its state and its attempts. */
    protected final List<String> pending() {
        if (memory != null) {
            return memory.pending();
        }
        return db.rows("""
                SELECT l.event_id, p.state, p.attempts FROM waybill_pending p JOIN waybill_log l USING (position)
                ORDER BY p.subscription_id, p.position""");
    }

    protected final void awaitPending(String... rows) {
        Wait.untilAsserted(() -> assertThat(pending()).containsExactly(rows));
    }

    protected static FailedEvent awaitFailed(Waybill waybill, String listener) {
        Wait.until(() -> !waybill.operations().failed(listener, 1).isEmpty());
        return waybill.operations().failed(listener, 1).get(0);
    }

    /** What became of an event in one subscription. */
    protected static Trace.Fate fate(Waybill waybill, String id, String subscription) {
        return waybill.operations().trace(id).events().get(0).fates().stream()
                .filter(fate -> fate.subscription().equals(subscription))
                .findFirst()
                .orElseThrow();
    }

    protected static void awaitFate(Waybill waybill, String id, String subscription, Trace.State state) {
        Wait.untilAsserted(
                () -> assertThat(fate(waybill, id, subscription).state()).isEqualTo(state));
    }

    /** A listener that applies every event but those whose ids start with "bad", while it is broken. */
    protected static Listener failingWhile(AtomicBoolean broken, String name) {
        return applying(name, (event, tx) -> {
            if (broken.get() && event.id().startsWith("bad")) {
                throw new PermanentFailure("broken");
            }
        });
    }

    /** Returns once the node waits for its running work. The stop has a thread of its own, in its caller's group. */
    protected static Thread beginClosing(Waybill node) {
        ThreadGroup group = new ThreadGroup("closing");
        Thread closing = new Thread(group, node::close);
        closing.start();
        Wait.until(() -> Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread ->
                        group.equals(thread.getThreadGroup()) && thread.getState() == Thread.State.TIMED_WAITING));
        return closing;
    }

    protected final void awaitLockWait() {
        Wait.until(() -> engine().sql.lockWaits(db) > 0);
    }
}
