package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.ExternalListener;
import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.Inbox;
import dev.waybill.Intake.Outcome;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.PermanentFailure;
import dev.waybill.Relay;
import dev.waybill.SetupException;
import dev.waybill.Status;
import dev.waybill.TenantContext;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.WaybillException;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One node with a database for each of some tenants. */
@Tag("slow")
class TenantDatabasesTest extends TenantContract {

    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();
    private static final String EFFECTS = "SELECT event_id FROM effect ORDER BY n";
    private static final String PAUSED = "SELECT name FROM waybill_subscription WHERE paused ORDER BY name";

    @Test
    void aTenantsEventsLiveInItsDatabaseFromWhenItIsAddedUntilItIsRemoved() throws SQLException {
        TestDatabase ofA = closeLater(engine.server().newDatabase());
        ofA.execute(engine.sql.effectTable());
        DataSource pool = ofA.pool(4);
        Waybill waybill = start(node().tenantContext(TenantContext.of(TENANT))
                .inbox(Inbox.named("in").trustTenant())
                .listener(applying("s", (event, tx) -> {
                    assertThat(TENANT.get()).isEqualTo(event.id().startsWith("a") ? "a" : "b");
                    if (event.id().endsWith("bad")) {
                        throw new PermanentFailure("broken");
                    }
                })));
        waybill.tenantDatabases().add("a", pool);
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> waybill.tenantDatabases()
                        .add(
                                "twin",
                                ofA.pool(config -> config.setJdbcUrl(
                                        ofA.url() + (ofA.url().contains("?") ? "&" : "?") + "connectTimeout=9000"))))
                .withMessageContaining("database of \"a\"");
        assertThat(waybill.tenantDatabases().tenants()).containsExactly("a");

        publishIn(waybill, "a", event("a1", "k"), event("a-bad"));
        publishIn(waybill, "b", event("b1", "k"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> publishIn(waybill, "b", event("a2").withTenant("a")))
                .withMessageContaining("another database");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> publishIn(waybill, "a", event("b2").withTenant("b")))
                .withMessageContaining("another database");
        assertThat(waybill.intake("in")
                        .accept(List.of(
                                Messages.of("a3", "tenantid", "a"),
                                Messages.of("b3", "tenantid", "b"),
                                Messages.of("a3", "tenantid", "a"))))
                .containsExactly(Outcome.STORED, Outcome.STORED, Outcome.DUPLICATE);
        Wait.untilAsserted(() -> assertThat(ofA.rows(EFFECTS)).containsExactlyInAnyOrder("a1", "a3"));
        Wait.untilAsserted(() -> assertThat(db.rows(EFFECTS)).containsExactlyInAnyOrder("b1", "b3"));

        Wait.until(
                () -> waybill.operations().forTenant("a").failed(Failures.all()).size() == 1);
        Status status = waybill.operations().status();
        assertThat(status.health().problems()).singleElement().asString().startsWith("Tenant a: s has 1 FAILED");
        assertThat(status.tenants()).extracting(Status.Tenant::name).containsExactly("a");
        waybill.operations().pause("s");
        assertThat(ofA.number("SELECT count(*) FROM waybill_subscription WHERE paused"))
                .isEqualTo(1);

        publishIn(waybill, "a", event("a4", "k"));
        assertThat(waybill.tenantDatabases().remove("a")).isTrue();
        waybill.tenantDatabases().add("a", pool);
        Operations own = waybill.operations().forTenant("a");
        own.pause("s");
        waybill.operations().resume("s");
        assertThat(own.status().subscriptions().get(0).pausedTenants()).containsExactly("a");
        own.resume("s");
        Wait.untilAsserted(() -> assertThat(ofA.rows(EFFECTS)).containsExactlyInAnyOrder("a1", "a3", "a4"));
        assertThat(own.forgetKey("k")).isTrue();

        ofA.execute(engine.sql.tenantsPublishCall(), "b", TYPE, "k", "b-astray");
        Wait.untilAsserted(() -> {
            publishIn(waybill, "a", NewEvent.json("wakes", "{}"));
            assertThat(own.failed(Failures.all().withId("b-astray")))
                    .singleElement()
                    .extracting(FailedEvent::error)
                    .asString()
                    .contains("database of \"a\"");
        });
    }

    @Test
    void aTenantMovesOnlyOnceItIsOwedNothingAndWhatThenStraysIntoTheNodesDatabaseFails() {
        DataSource pool =
                closeLater(engine.server().newDatabase(engine.migrated)).pool(4);
        DataSource own = db.pool(10);
        Supplier<WaybillBuilder> node = () -> node(own)
                .listener(subscription(Kind.TRANSACTIONAL, event -> {}))
                .listener(Relay.named("relay").types(TYPE).to(new MemoryBroker()));
        Waybill waybill = start(node.get());
        Operations operations = waybill.operations();
        operations.forTenant("a").pauseAll();
        publishIn(waybill, "a", event("before", "k"));
        Wait.until(() -> operations.status().head() == 1);

        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> waybill.tenantDatabases().add("a", pool))
                .withMessageContaining("still owes");
        assertThat(waybill.tenantDatabases().tenants()).isEmpty();
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> start(node.get().tenantDatabase("a", pool)))
                .withMessageContaining("still owes");

        operations.forTenant("a").resumeAll();
        awaitGiven("a", 1);
        awaitRest();
        waybill.tenantDatabases().add("a", pool);
        waybill.close();
        // Once the tenant has moved, a stray keeps no node from starting.
        db.execute(engine.sql.tenantsPublishCall(), "a", TYPE, "k", "astray");
        Operations later = start(node.get().tenantDatabase("a", pool)).operations();

        Wait.untilAsserted(() -> assertThat(later.failed(Failures.all()))
                .hasSize(2)
                .allMatch(failed -> String.valueOf(failed.error()).contains("has a database of its own")));
        assertThat(given).hasSize(1);
    }

    @Test
    void aConnectionToAnInstallationThatTheNodeDoesNotServeIsRefused() throws SQLException {
        TestDatabase other = closeLater(engine.server().newDatabase(engine.migrated));
        Waybill waybill = start(applying("s"));
        try (Connection connection = other.begin()) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> waybill.publish(connection, event("1").withTenant("a")))
                    .withMessageContaining("tenantDatabases()");
        }
        assertThat(other.number("SELECT count(*) FROM waybill_outbox")).isZero();

        if (engine != Engine.POSTGRESQL) {
            // Business tables may be in another database of the server. A router may only switch to it.
            TestDatabase business = closeLater(engine.server().newDatabase());
            try (Connection connection = db.begin()) {
                connection.setCatalog(other.name());
                assertThatIllegalStateException().isThrownBy(() -> waybill.publish(connection, event("2")));
                connection.setCatalog(business.name());
                waybill.publish(connection, event("3"));
                connection.commit();
            }
            awaitApplied("s", "3");
        }
    }

    @Test
    void aDatabaseFollowsThePausesOfTheNodesOwnAndKeepsThoseThatWereMadeInIt() throws IOException {
        TestDatabase ofA = closeLater(engine.server().newDatabase(engine.migrated));
        TcpProxy proxy = proxy();
        DataSource pool = through(proxy, ofA);
        Waybill waybill = start(node().pollInterval(Duration.ofMillis(50))
                .listener(subscription(Kind.TRANSACTIONAL, event -> {}))
                .listener(applying("other")));
        Operations.open(db.pool(1)).pause("s");
        waybill.tenantDatabases().add("a", pool);
        publishIn(waybill, "a", event("1"));
        Wait.until(() -> ofA.rows(EFFECTS).size() == 1);
        assertThat(ofA.rows(PAUSED)).containsExactly("s");
        assertThat(given).isEmpty();

        Operations.open(ofA.pool(1)).pause("other");
        proxy.refuse();
        proxy.reset();
        assertThatExceptionOfType(WaybillException.class)
                .isThrownBy(() -> waybill.operations().resume("s"))
                .withMessageContaining("[a]");
        proxy.restore();
        awaitGiven("a", 1);
        assertThat(ofA.rows(PAUSED)).containsExactly("other");

        // As the command does, which knows of no tenant's database.
        Operations.open(db.pool(1)).pause("s");
        Wait.untilAsserted(() -> assertThat(ofA.rows(PAUSED)).containsExactly("other", "s"));
    }

    @Test
    void aCloseWaitsForListenersAndNotForADatabaseThatHangs() throws Exception {
        assumeTrue(engine == Engine.POSTGRESQL, "It takes seconds, and no store has a part in it.");
        TcpProxy proxy = proxy();
        CountDownLatch running = new CountDownLatch(3);
        CountDownLatch goOn = new CountDownLatch(1);
        CountDownLatch cutOff = new CountDownLatch(1);
        TestDatabase up = closeLater(engine.server().newDatabase(engine.migrated));
        Waybill waybill = start(node().drainTimeout(Wait.DEADLINE.multipliedBy(2))
                .listener(subscription(Kind.EXTERNAL, event -> {
                    if (event.id().equals("hangs")) {
                        running.countDown();
                        Wait.on(goOn);
                    }
                }))
                .listener(applying("t", (event, tx) -> {
                    running.countDown();
                    try {
                        Wait.on(cutOff);
                    } finally {
                        cutOff.countDown();
                    }
                }))
                .tenantDatabase("up", up.pool(2))
                .tenantDatabase(
                        "hangs", through(proxy, closeLater(engine.server().newDatabase(engine.migrated)))));
        publishIn(waybill, "up", event("up"));
        publishIn(waybill, "hangs", event("hangs"));
        Wait.on(running);
        proxy.silence();
        goOn.countDown();

        Future<?> closing = inBackground(Executors.callable(waybill::close));
        Wait.until(closing::isDone);
        assertThat(up.rows(EFFECTS)).containsExactly("up");
        proxy.reset();
    }

    @Test
    void aDatabaseThatIsDownDelaysNoOtherAndIsServedOnceItIsBack() throws IOException {
        TestDatabase down = closeLater(engine.server().newDatabase(engine.migrated));
        TestDatabase up = closeLater(engine.server().newDatabase(engine.migrated));
        TcpProxy proxy = proxy();
        proxy.refuse();
        Waybill waybill = start(node().listener(subscription(Kind.EXTERNAL, event -> {}))
                .tenantDatabase("down", through(proxy, down))
                .tenantDatabase("up", up.pool(4)));

        publishIn(waybill, "up", event("1"));
        awaitGiven("up", 1);
        Wait.untilAsserted(() -> assertThat(waybill.health().problems())
                .singleElement()
                .asString()
                .startsWith("Tenant down: "));
        assertThat(waybill.ready()).isTrue();

        proxy.restore();
        Wait.until(() -> waybill.health().problems().isEmpty());
        publishIn(waybill, "down", event("1"));
        awaitGiven("down", 1);
        proxy.refuse();
        proxy.reset();
        up.execute(engine.sql.publishCall(), TYPE, "names no tenant", "{}");
        publishIn(waybill, "up", event("2"));
        awaitGiven("up", 3);
        proxy.restore();
    }

    @Test
    void aListenersConcurrencyIsForAllDatabasesTogether() {
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        CountDownLatch goOn = new CountDownLatch(1);
        ExternalListener listener = (ExternalListener) subscription(Kind.EXTERNAL, event -> {
            most.accumulateAndGet(running.incrementAndGet(), Math::max);
            Wait.on(goOn);
            Thread.sleep(5);
            running.decrementAndGet();
        });
        TestDatabase ofA = closeLater(engine.server().newDatabase(engine.migrated));
        DataSource pool = ofA.pool(4);
        Waybill waybill = start(node().listener(listener.concurrency(3)).tenantDatabase("a", pool));
        publishIn(waybill, "a", events(15, 15).toArray());
        publishIn(waybill, "b", events(15, 15).toArray());
        Wait.until(() -> running.get() == 3);
        goOn.countDown();

        Wait.until(() -> given.size() == 30);
        assertThat(most).hasValue(3);
    }

    private static DataSource through(TcpProxy proxy, TestDatabase database) {
        return database.pool(config -> {
            config.setJdbcUrl(database.server().url(database.name(), proxy.port()));
            config.setInitializationFailTimeout(-1);
            config.setConnectionTimeout(250);
        });
    }

    private static void publishIn(Waybill waybill, String tenant, Object... events) {
        try (TenantContext.Scope scope = waybill.enterTenant(tenant)) {
            publish(waybill, events);
        }
    }
}
