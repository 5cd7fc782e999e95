package dev.waybill.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.spi.ChangeFeed;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** A database and a log of its own for each test. Nodes poll only every hour, unless the test says otherwise. */
@Timeout(180)
abstract class Rig {

    /** For tests that wait for a timeout, and that still pass if a busy machine sets it off early. */
    static final Pace HASTY = new Pace(Duration.ofMillis(600), Duration.ofMillis(100), Duration.ofMillis(100));

    static final Duration OFTEN = Duration.ofMillis(10);

    TestDatabase db;
    /** The payloads that the listener got. */
    final List<String> delivered = new CopyOnWriteArrayList<>();

    private final Deque<AutoCloseable> toClose = new ArrayDeque<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final PrintStream console = System.err;
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();

    abstract Engine engine();

    @BeforeEach
    final void open() {
        db = engine().server().newDatabase();
        System.setErr(new PrintStream(log, true, UTF_8));
    }

    @AfterEach
    final void closeAll() throws Exception {
        if (db == null) {
            // The test was skipped, for lack of its server.
            return;
        }
        try {
            while (!toClose.isEmpty()) {
                toClose.pop().close();
            }
            threads.shutdownNow();
            if (engine() == Engine.POSTGRESQL) {
                // No test may leave WAL behind.
                db.reconnect();
                Wait.until(() -> db.number("SELECT count(*) FROM pg_replication_slots") == 0);
            }
            db.close();
        } finally {
            System.setErr(console);
            console.print(log());
        }
    }

    final <T extends AutoCloseable> T closeLater(T resource) {
        toClose.push(resource);
        return resource;
    }

    final void afterwards(AutoCloseable undo) {
        toClose.push(undo);
    }

    final <T> Future<T> inBackground(Callable<T> task) {
        return threads.submit(task);
    }

    final String log() {
        return log.toString(UTF_8);
    }

    final void awaitLog(String text) {
        Wait.untilAsserted(() -> assertThat(log()).contains(text));
    }

    final TcpProxy proxy() throws IOException {
        return closeLater(new TcpProxy(db.server().port()));
    }

    final Cdc cdc() {
        return Cdc.of(db.url(), null, null);
    }

    final Cdc hasty(int port) {
        return new Cdc(JdbcUrl.parse(db.server().url(db.name(), port), null, null), HASTY);
    }

    final CountedPool pool() {
        return closeLater(new CountedPool(db.url()));
    }

    final WaybillBuilder bare(DataSource pool) {
        return Waybill.builder(pool).pollInterval(Duration.ofHours(1));
    }

    final WaybillBuilder node(DataSource pool) {
        return bare(pool).listener("all", "test.*", (event, tx) -> delivered.add(new String(event.payload(), UTF_8)));
    }

    final Waybill start(WaybillBuilder node) {
        return closeLater(node.start());
    }

    /** Returns once the feed is live. */
    final Waybill start(WaybillBuilder node, Tap feed) {
        Waybill started = start(node.changeFeed(feed));
        feed.reports.awaitLive(1);
        return started;
    }

    /** Runs a follower with no node. */
    final Future<?> follow(ChangeFeed feed, String schema, String prefix, Reports reports) {
        ChangeFeed.Follower follower = closeLater(feed.follower(new ChangeFeed.Tables(schema, prefix)));
        return inBackground(() -> {
            follower.follow(reports);
            return true;
        });
    }

    /** With plain SQL, as another process would. */
    final void publish(String payload) {
        db.execute(engine().publish(), payload);
    }

    final void awaitDelivered(String... payloads) {
        Wait.untilAsserted(() -> assertThat(delivered).containsExactly(payloads));
    }
}
