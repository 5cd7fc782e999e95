package dev.waybill.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.Migrations;
import dev.waybill.NewEvent;
import dev.waybill.Relay;
import dev.waybill.Status;
import dev.waybill.Subscriber;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.Preparation;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;

/** Databases and nodes for one test, closed after it in reverse order. */
public abstract class Rig {

    private static final Preparation MIGRATED =
            database -> Migrations.defaults().apply(database.pool(2));

    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    @AfterEach
    final void closeAll() throws Exception {
        if (!open.isEmpty()) {
            try (AutoCloseable first = open.removeLast()) {
                closeAll();
            }
        }
    }

    protected final <T extends AutoCloseable> T closeLater(T resource) {
        open.push(resource);
        return resource;
    }

    /** The one place that chooses the database. Transports never see it, and the core tests each kind. */
    protected final TestDatabase newDatabase() {
        TestDatabase db = closeLater(PostgresServer.shared().newDatabase(MIGRATED));
        // Copies would share the source by which receivers tell their events apart.
        db.execute("UPDATE waybill_installation SET source = source || ?", db.name());
        return db;
    }

    protected static WaybillBuilder node(TestDatabase db) {
        return node(db.pool(10));
    }

    protected static WaybillBuilder node(DataSource pool) {
        return Waybill.builder(pool).pollInterval(Duration.ofMillis(100)).maxPayloadBytes(4 << 20);
    }

    protected static WaybillBuilder node(TestDatabase db, Subscriber<?> sender) {
        return sender instanceof Relay relay ? node(db).relay(relay) : node(db).listener(sender);
    }

    protected final Waybill start(WaybillBuilder node) {
        return closeLater(node.start());
    }

    protected static void publish(Waybill node, List<NewEvent> events) {
        node.inTransaction(tx -> tx.publishAll(events));
    }

    protected static void publish(Waybill node, NewEvent... events) {
        publish(node, List.of(events));
    }

    protected static NewEvent event(String id, String key) {
        return NewEvent.json("test.happened", "{}").withId(id).withKey(key);
    }

    protected static Status.Subscription status(Waybill node, String subscription) {
        return node.operations().status().subscriptions().stream()
                .filter(each -> each.name().equals(subscription))
                .findFirst()
                .orElseThrow();
    }

    protected static List<FailedEvent> failed(Waybill node) {
        return node.operations().failed(Failures.all());
    }

    protected static void awaitNoBacklog(Waybill node, String subscription) {
        Wait.untilAsserted(
                () -> assertThat(status(node, subscription).backlog()).isZero());
    }
}
