package dev.waybill.crashtest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Event;
import dev.waybill.Failures;
import dev.waybill.Handler;
import dev.waybill.Inbox;
import dev.waybill.Listener;
import dev.waybill.Relay;
import dev.waybill.Retry;
import dev.waybill.Status;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.crashtest.check.Checker;
import dev.waybill.crashtest.check.Findings;
import dev.waybill.crashtest.check.Records;
import dev.waybill.crashtest.check.Violation;
import dev.waybill.crashtest.workload.Books;
import dev.waybill.crashtest.workload.Entry;
import dev.waybill.crashtest.workload.Receiver;
import dev.waybill.crashtest.workload.Route;
import dev.waybill.crashtest.workload.Tables;
import dev.waybill.crashtest.workload.Tenants;
import dev.waybill.crashtest.workload.WatchedPool;
import dev.waybill.kafka.Kafka;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Receipt;
import dev.waybill.testing.DatabaseServer;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.KafkaServer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The checker can fail. Each case runs the real library on the crash test's books twice: as it should be used, and with
 * one defect wired in around it. Both runs meet the same accident.
 */
class PlantedFaultsTest {

    @TempDir
    Path folder;

    private final AtomicBoolean accidentIsDue = new AtomicBoolean(true);
    private final List<TestDatabase> databases = new ArrayList<>();
    private TestDatabase shop;
    private WatchedPool pool;
    private Books books;
    private String tenant = "";

    @BeforeEach
    void createShop() {
        // The crash test in this JVM shares the servers.
        System.setProperty(DatabaseServer.DURABLE, "true");
        shop = newDatabase();
        pool = new WatchedPool(shop.url());
        books = new Books("batch", shop.url());
    }

    @AfterEach
    void drop() {
        pool.close();
        databases.forEach(TestDatabase::close);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void effectAndClaimInSeparateTransactions(boolean planted) throws Exception {
        Listener listener = listener((event, tx) -> {
            try (Connection separate = pool.getConnection()) {
                books.post(planted ? separate : tx.connection(), List.of(event));
            }
            failOnce();
        });

        deliver(Waybill.builder(pool).listener(listener), Route.PLAIN, connection -> {});

        assertFound(planted, Violation.DUPLICATED, Violation.UNBALANCED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSuccessorLetPastAFailedEvent(boolean planted) throws Exception {
        Listener listener = listener((event, tx) -> {
            if (event.version() == 1) {
                failOnce();
            }
            books.post(tx.connection(), List.of(event));
        });
        // The failed event stays FAILED until the rest have had their turn.
        listener = listener.retry(Retry.attempts(1));

        deliver(
                Waybill.builder(pool).listener(planted ? listener.unordered() : listener),
                Route.PLAIN,
                connection -> {});

        assertFound(planted, Violation.OUT_OF_ORDER);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTenantEnteredAfterTheConnectionIsBorrowed(boolean planted) throws Exception {
        tenant = "acme";
        Listener late = listener((event, tx) -> {
            Tenants.CONTEXT.set(event.tenant());
            try {
                books.post(tx.connection(), List.of(event));
            } finally {
                Tenants.CONTEXT.set(null);
            }
        });
        WaybillBuilder builder = Waybill.builder(pool);

        deliver(
                planted
                        ? builder.listener(late)
                        : builder.tenantContext(Tenants.CONTEXT).listener(posting(books)),
                Route.PLAIN,
                connection -> {});

        assertFound(planted, Violation.WRONG_TENANT, Violation.LOST, Violation.UNBALANCED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLostOutboxRow(boolean planted) throws Exception {
        deliver(Waybill.builder(pool).listener(posting(books)), Route.PLAIN, connection -> {
            if (planted) {
                Jdbc.execute(connection, "DELETE FROM waybill_outbox WHERE key_version = 2");
            }
        });

        assertFound(planted, Violation.LOST, Violation.UNBALANCED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void doneRecordedBeforeTheConfirm(boolean planted) throws Exception {
        KafkaServer server = KafkaServer.shared();
        String topic = server.newTopic(1);
        Kafka kafka = Kafka.at(server.servers());
        TestDatabase billing = newDatabase();
        Relay relay = Relay.named("relay").types("entry.*").to(new LosesOneSend(kafka.destination(topic), planted));

        try (Waybill receiving = Waybill.builder(billing.pool(10))
                .inbox(Inbox.named("from-shop").from(kafka.source(topic, topic)))
                .listener(posting(new Books("billing", billing.url())))
                .start()) {
            deliver(Waybill.builder(pool).listener(posting(books)).relay(relay), Route.RELAYED, connection -> {});
            Wait.until(() -> billing.number("SELECT count(*) FROM applied WHERE amount = 3") > 0);
        }

        assertFound(planted, Violation.LOST, Violation.UNBALANCED);
    }

    /** The first send never reaches the broker. A hasty relay has called it confirmed by then. */
    private final class LosesOneSend implements Destination {
        private final Destination broker;
        private final boolean hasty;

        LosesOneSend(Destination broker, boolean hasty) {
            this.broker = broker;
            this.hasty = hasty;
        }

        @Override
        public List<Receipt> send(List<Event<byte[]>> events, Duration deadline) {
            if (!accidentIsDue.getAndSet(false)) {
                return broker.send(events, deadline);
            }
            Receipt receipt = hasty ? Receipt.CONFIRMED : new Receipt.Unconfirmed(new IOException("Connection reset"));
            return Collections.nCopies(events.size(), receipt);
        }

        @Override
        public void check() throws Exception {
            broker.check();
        }

        @Override
        public void close() {
            broker.close();
        }
    }

    private interface Tampering {
        void before(Connection commit) throws SQLException;
    }

    /** Publishes three events on a key, and returns when the library has nothing left to do. */
    private void deliver(WaybillBuilder builder, Route route, Tampering tampering) throws SQLException {
        List<Entry> entries = Stream.of(1, 2, 3)
                .map(amount -> new Entry(route, tenant, "account", amount))
                .toList();
        try (Waybill waybill = builder.pollInterval(Duration.ofMillis(50)).start()) {
            waybill.inTransaction(tx -> {
                List<String> ids =
                        tx.publishAll(entries.stream().map(Entry::toEvent).toList());
                Entry.record(tx.connection(), 0, entries, ids, true);
                tampering.before(tx.connection());
            });
            Wait.until(() -> {
                Status status = waybill.operations().status();
                if (status.subscriptions().stream().anyMatch(one -> one.failed() > 0) && successorsHadTheirTurn()) {
                    waybill.operations().retry(Failures.all());
                }
                return status.head() > 0
                        && status.subscriptions().stream()
                                .allMatch(one -> one.backlog() + one.retrying() + one.waiting() + one.failed() == 0);
            });
        }
    }

    private boolean successorsHadTheirTurn() {
        return shop.number("SELECT (SELECT count(*) FROM applied) + (SELECT count(*) FROM waybill_pending)") == 3;
    }

    private void assertFound(boolean planted, Violation... expected) throws Exception {
        Path empty = Files.createFile(Receiver.fileIn(folder));
        Findings findings = Checker.check(
                Records.read(databases.stream().map(TestDatabase::url).toList(), empty, empty, List.of()));
        assertThat(findings.violations())
                .as("%s", findings.examples())
                .isEqualTo(planted ? Set.of(expected) : Set.of());
        if (!planted) {
            assertThat(findings.delivered()).isNotEmpty();
        }
    }

    private void failOnce() {
        if (accidentIsDue.getAndSet(false)) {
            throw new IllegalStateException("An accident.");
        }
    }

    private static Listener posting(Books books) {
        return listener((event, tx) -> books.post(tx.connection(), List.of(event)));
    }

    private static Listener listener(Handler<String> handler) {
        return Listener.named("books")
                .on("entry.*", String.class, handler)
                .retry(Retry.attempts(3).withDelays(Duration.ofMillis(10), Duration.ofMillis(10)));
    }

    private TestDatabase newDatabase() {
        TestDatabase database = PostgresServer.shared().newDatabase();
        Tables.create(database);
        databases.add(database);
        return database;
    }
}
