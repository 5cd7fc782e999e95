package dev.waybill.jta;

import static dev.waybill.jta.Narayana.MANAGER;
import static dev.waybill.jta.Narayana.REGISTRY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.FailedEvent;
import dev.waybill.Handler;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.AgroalDataSourceListener;
import io.agroal.api.configuration.supplier.AgroalConnectionPoolConfigurationSupplier;
import jakarta.transaction.Synchronization;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A pool that JTA manages, and nodes on it. Each test has a name for its listener, its event type and its key. */
abstract class Rig {

    static final Retry QUICKLY = Retry.attempts(3).withDelays(Duration.ofMillis(1), Duration.ofMillis(1));
    private static final AtomicInteger TESTS = new AtomicInteger();

    final String name = "t" + TESTS.incrementAndGet();
    final String type = name + ".happened";
    final List<String> poolWarnings = new CopyOnWriteArrayList<>();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    TestDatabase db;
    AgroalDataSource pool;
    volatile Waybill waybill;

    abstract Engine engine();

    @BeforeEach
    void open() throws SQLException {
        db = engine().database();
        db.execute("DELETE FROM effect");
        db.execute("DELETE FROM note");
        pool = pool(db.url(), engine()::enlist);
    }

    @AfterEach
    void close() throws Exception {
        boolean leftOpen = MANAGER.getTransaction() != null;
        if (leftOpen) {
            MANAGER.rollback();
        }
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
        assertThat(leftOpen).as("a transaction was left on the thread").isFalse();
    }

    <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    AgroalDataSource pool(String url, Consumer<AgroalConnectionPoolConfigurationSupplier> settings)
            throws SQLException {
        return closing(Narayana.pool(url, settings, new AgroalDataSourceListener() {
            @Override
            public void onWarning(String message) {
                poolWarnings.add(message);
            }
        }));
    }

    WaybillBuilder withoutModule() {
        return Waybill.builder(pool).retry(QUICKLY).pollInterval(Duration.ofMillis(100));
    }

    WaybillBuilder builder() {
        return withoutModule().transactionManager(new JtaTransactions(MANAGER, REGISTRY, pool));
    }

    void start(WaybillBuilder builder) {
        waybill = closing(builder.start());
    }

    Listener listener(Handler<String> handler) {
        return Listener.named(name).on(type, String.class, handler);
    }

    void listen(Handler<String> handler) {
        start(builder().listener(listener(handler)));
    }

    /** A listener that writes each event's payload as an effect. */
    void record() {
        listen((event, tx) -> service(event.payload()));
    }

    NewEvent event(String what) {
        return NewEvent.bytes(type, "text/plain", what.getBytes(UTF_8)).withKey(name);
    }

    void publish(String what) {
        waybill.inTransaction(tx -> tx.publish(event(what)));
    }

    /** An injected service, which knows nothing of Waybill and takes its own connection. */
    void service(String what) throws Exception {
        Narayana.transactional(() -> sql("INSERT INTO effect (what) VALUES (?)", what));
    }

    void sql(String sql, Object... parameters) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            Jdbc.execute(connection, sql, parameters);
        }
    }

    List<String> effects() {
        return db.rows("SELECT what FROM effect ORDER BY n");
    }

    /** One more event on the key follows all that are there, so nothing can come after these. */
    void assertEffects(String... expected) {
        publish("end");
        Wait.until(() -> effects().contains("end"));
        List<String> effects = effects();
        assertThat(effects.subList(0, effects.indexOf("end"))).containsExactly(expected);
    }

    FailedEvent awaitFailed() {
        Wait.until(() -> !waybill.operations().failed(name, 1).isEmpty());
        return waybill.operations().failed(name, 1).get(0);
    }

    /** The server gets this connection's next commit, and the client does not get the answer. */
    void cutCommitOf(Connection connection, TcpProxy proxy) throws SQLException {
        String port = Jdbc.rows(
                        connection,
                        engine().isPostgres()
                                ? "SELECT inet_client_port()"
                                : "SELECT SUBSTRING_INDEX(host, ':', -1) FROM information_schema.processlist"
                                        + " WHERE id = CONNECTION_ID()")
                .get(0);
        proxy.cutReplyTo("COMMIT", Integer.parseInt(port));
    }

    /** Every statement is sent as text, where the proxy can find it. */
    TcpProxy throughProxy() throws Exception {
        TcpProxy proxy = closing(new TcpProxy(db.server().port()));
        String url = db.server().url(db.name(), proxy.port());
        pool = pool(engine().isPostgres() ? url + "&prepareThreshold=0" : url, engine()::enlist);
        return proxy;
    }

    static Synchronization beforeCompletion(Narayana.Work work) {
        return new Synchronization() {
            @Override
            public void beforeCompletion() {
                try {
                    work.run();
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            }

            @Override
            public void afterCompletion(int status) {}
        };
    }
}
