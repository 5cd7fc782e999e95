package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Event;
import dev.waybill.EventSearch;
import dev.waybill.EventSummary;
import dev.waybill.ExternalEvent;
import dev.waybill.Failures;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake.Outcome;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.PermanentFailure;
import dev.waybill.Retry;
import dev.waybill.Status;
import dev.waybill.Subscriber;
import dev.waybill.TenantContext;
import dev.waybill.Waybill;
import dev.waybill.spi.CloudEvents;
import dev.waybill.spi.Observer;
import dev.waybill.testing.Wait;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each tenant's ids, keys and versions are its own, and a listener runs in its event's. */
class TenantsTest extends TenantContract {

    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    @Test
    void twoTenantsMayUseOneIdAndOneKey() {
        Waybill waybill = start(subscription(Kind.EXTERNAL, event -> {}));
        NewEvent payment = event("payment-1001", "INV-7");
        publish(waybill, payment.withTenant("a"), payment.withTenant("b"), payment, payment.withTenant("a"));
        awaitRest();

        assertThat(given)
                .extracting(Event::tenant, Event::id, Event::key, Event::version)
                .containsExactlyInAnyOrder(
                        tuple("a", "payment-1001", "INV-7", 1L),
                        tuple("b", "payment-1001", "INV-7", 1L),
                        tuple(null, "payment-1001", "INV-7", 1L));
        assertThat(given.stream().map(Event::source).distinct()).hasSize(1);
        assertThat(given.stream().map(event -> ((ExternalEvent<?>) event).idempotencyKey()))
                .doesNotHaveDuplicates();
        assertThat(given.stream().map(event -> CloudEvents.attributes(event).get("tenantid")))
                .containsExactlyInAnyOrder("a", "b", null);
    }

    @Test
    void aFailedKeyHoldsBackOnlyItsTenantAndOperatorsSeeOneTenantAtATime() {
        Waybill waybill = start(subscription(Kind.TRANSACTIONAL, event -> {
            if (event.id().equals("e0") && !"b".equals(event.tenant())) {
                throw new PermanentFailure("broken");
            }
        }));
        for (String tenant : List.of("a", "b", "c")) {
            publish(waybill, eventsOf(tenant, tenant.equals("a") ? 3 : 2, 1).toArray());
        }
        awaitRest();
        assertThat(givenNames()).containsExactly("b/e0", "b/e1");

        Operations all = waybill.operations();
        Operations ofA = all.forTenant("a");
        assertThat(all.status().tenants())
                .extracting(Status.Tenant::name, Status.Tenant::backlog, Status.Tenant::failed)
                .containsExactly(tuple("a", 2L, 1L), tuple("c", 1L, 1L));
        assertThat(all.forTenant("b").status().health().problems()).isEmpty();
        assertThat(all.traceKey("k0", Long.MAX_VALUE, 100).events()).hasSize(7);
        assertThat(ofA.traceKey("k0", Long.MAX_VALUE, 100).events()).hasSize(3);
        assertThat(ofA.trace("e0").events()).hasSize(1);
        assertThat(ofA.events(EventSearch.all()).events())
                .extracting(EventSummary::tenant)
                .containsExactly("a", "a", "a");
        assertThat(all.forTenant("").events(EventSearch.all()).events()).isEmpty();
        assertThatIllegalStateException().isThrownBy(() -> ofA.remove("s"));

        assertThat(ofA.skip(Failures.all(), "posted by hand")).isEqualTo(1);
        awaitGiven("a", 2);
        assertThat(all.failed(Failures.all()))
                .extracting(failed -> failed.event().tenant())
                .containsExactly("c");
        assertThat(all.actions(Long.MAX_VALUE, 1).get(0).detail()).endsWith("for the tenant \"a\"");
    }

    @Test
    void aListenerRunsInItsEventsTenantWhichFollowUpsInherit() {
        Queue<String> entered = new ConcurrentLinkedQueue<>();
        Waybill waybill = start(node().tenantContext(TenantContext.of(TENANT))
                .listener(subscription(Kind.TRANSACTIONAL, event -> entered.add(event.id() + " " + TENANT.get())))
                .listener("first", "first", (event, tx) -> tx.publish(event("after-" + event.id()))));
        try (TenantContext.Scope scope = waybill.enterTenant("a")) {
            NewEvent first = NewEvent.json("first", "{}");
            publish(
                    waybill,
                    first.withId("1"),
                    first.withId("2").withoutTenant(),
                    first.withId("3").withTenant("b"));
        }
        assertThat(TENANT.get()).isNull();
        Wait.until(() -> given.size() == 3);

        assertThat(givenNames()).containsExactlyInAnyOrder("a/after-1", "null/after-2", "b/after-3");
        assertThat(entered).containsExactlyInAnyOrder("after-1 a", "after-2 null", "after-3 b");
    }

    @Test
    void aSubclassOfThePoolLendsEachTransactionsConnectionInItsTenant() {
        ThreadLocal<String> lentTo = new ThreadLocal<>();
        HikariDataSource pool = closeLater(new HikariDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                lentTo.set(TENANT.get());
                return super.getConnection();
            }
        });
        pool.setJdbcUrl(db.url());
        pool.setMinimumIdle(0);
        Queue<String> lenders = new ConcurrentLinkedQueue<>();
        Listener listener = applying("l", (event, tx) -> lenders.add(String.valueOf(lentTo.get())))
                .lanes(1);
        backlog(listener, List.of(event("1").withTenant("a"), event("2").withTenant("b")));
        start(node(pool).tenantContext(TenantContext.of(TENANT)).listener(listener));

        Wait.untilAsserted(() -> assertThat(lenders).containsExactly("a", "b"));
    }

    @Test
    void aTenantThatGetsNoConnectionHoldsUpNoOther() {
        DataSource pool = db.pool(4);
        AtomicInteger refusals = new AtomicInteger();
        DataSource routing = (DataSource) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {DataSource.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("getConnection") && "a".equals(TENANT.get())) {
                        refusals.incrementAndGet();
                        try (Connection connection = pool.getConnection();
                                Statement statement = connection.createStatement()) {
                            statement.execute("SELECT 1 FROM no_such_schema.settings");
                        }
                    }
                    return method.invoke(pool, arguments);
                });
        Subscriber<?> listener = subscription(Kind.TRANSACTIONAL, event -> {})
                .retry(Retry.attempts(2).withDelays(Duration.ofHours(1), Duration.ofHours(1)));
        Waybill waybill =
                start(node(routing).tenantContext(TenantContext.of(TENANT)).listener(listener));
        publish(
                waybill,
                Stream.concat(eventsOf("a", 12, 12).stream(), eventsOf("b", 3, 3).stream())
                        .toArray());

        awaitGiven("b", 3);
        Wait.until(() -> waybill.operations().status().subscriptions().get(0).retrying() == 12);
        assertThat(refusals).hasValue(12);
        assertThat(waybill.health().problems()).isEmpty();
    }

    /** The sleep makes runs end in the middle of their pages. Among forty tenants, none is busy enough for a lane. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aBatchGathersOneTenantsEventsUnlessAllMustKeepTheirOrder(int lanes) {
        Queue<List<Event<byte[]>>> batches = new ConcurrentLinkedQueue<>();
        AtomicInteger duplicates = new AtomicInteger();
        Listener listener = Listener.named("s")
                .onBatch(TYPE, byte[].class, (events, tx) -> {
                    Thread.sleep(lanes == 1 ? 0 : 20);
                    batches.add(events);
                    given.addAll(events);
                })
                .lanes(lanes);
        List<NewEvent> events = IntStream.range(0, lanes == 1 ? 60 : 600)
                .mapToObj(i -> event("e" + i, "k" + i % 7).withTenant("t" + i % 40 / (lanes == 1 ? 2 : 1)))
                .toList();
        backlog(listener, events);
        Waybill waybill = start(node().listener(listener).observer(new Observer() {
            @Override
            public void duplicate(String subscription) {
                duplicates.incrementAndGet();
            }
        }));
        Wait.until(() -> given.size() >= events.size());
        awaitRest();

        assertOnceInOrder();
        assertThat(batches)
                .allSatisfy(batch ->
                        assertThat(batch.stream().map(Event::tenant).distinct()).hasSize(1));
        if (lanes == 1) {
            assertThat(given.stream().map(Event::id))
                    .isEqualTo(events.stream().map(NewEvent::id).toList());
        } else {
            assertThat(batches.size())
                    .as("batches, however few a run gets through")
                    .isLessThan(events.size() / 2);
            // A lane forgets what it has applied early only when it splits, as a stall of the machine can make it do.
            if (waybill.operations().status().subscriptions().get(0).lanes() == lanes) {
                assertThat(duplicates).hasValue(0);
            }
        }
    }

    @Test
    void aTypeCanRequireATenantAndNoNameCanPassForOne() {
        Waybill waybill =
                start(node().requireTenant("test.*").inbox(Inbox.named("in").trustTenant()));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> publish(waybill, event("1")))
                .withMessageContaining("no tenant");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> publish(waybill, NewEvent.json("other", "{}").withKey("k\uFDD0a")))
                .withMessageContaining("U+FDD0");
        publish(waybill, NewEvent.json("other", "{}"), event("1").withTenant("a"));
        assertThat(waybill.intake("in").accept(List.of(Messages.of("m"), Messages.of("m", "tenantid", "a"))))
                .containsExactly(Outcome.SET_ASIDE, Outcome.STORED);
    }

    @ParameterizedTest
    @EnumSource
    void anEventThatGotInWithoutItsRequiredTenantFailsUndelivered(Kind kind) {
        Subscriber<?> subscription = subscription(kind, event -> {});
        backlog(subscription, List.of(event("before"), event("sound").withTenant("a")));
        db.execute(engine.sql.tenantsPublishCall(), "", TYPE, "k", "from-sql");

        Waybill waybill = start(node().listener(subscription).requireTenant("test.*"));

        awaitPending("before failed 1", "from-sql failed 1");
        assertThat(awaitFailed(waybill, "s").error()).contains("has no tenant");
        awaitGiven("a", 1);
        assertThat(givenNames()).containsExactly("a/sound");
    }

    @Test
    void norDoesItPassInAGroupWithOneThatNeedsNoTenant() {
        Listener grouped = applying("l")
                .on("tick", byte[].class, (event, tx) -> apply("l", event, tx))
                .grouped()
                .lanes(1);
        // A node that has just started runs its first events alone.
        List<NewEvent> events = new ArrayList<>(Collections.nCopies(100, NewEvent.json("tick", "{}")));
        events.add(event("lacking"));
        backlog(grouped, events);

        start(node().listener(grouped).requireTenant("test.*"));

        awaitPending("lacking failed 1");
        assertThat(applied("l")).hasSize(100).doesNotContain("lacking");
    }

    @Test
    void aNameThatOnlyLooksLikeAnotherIsRefusedByJavaAndSql() {
        start(node());
        for (String name : List.of("acme ", "acme\u00A0", "\u3000acme", "ac\u200Bme", "a\u202Eb", "\uFEFFacme")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> event("1").withTenant(name))
                    .withMessageContaining("malformed");
            assertThatThrownBy(() -> db.execute(engine.sql.tenantsPublishCall(), name, TYPE, "k", "1"))
                    .hasStackTraceContaining("the tenant is malformed");
        }
        // Persian is spelt with a non-joiner.
        for (String name : List.of("A\u00A0B", "\u0645\u06CC\u200C\u0631\u0648\u0645")) {
            assertThat(event("1").withTenant(name).tenant()).isEqualTo(name);
            db.execute(engine.sql.tenantsPublishCall(), name, TYPE, "k", "1");
        }
    }

    @Test
    void guardsAndScheduledEventsAreEachTenantsOwn() throws SQLException {
        Waybill waybill = start(node());
        for (String tenant : List.of("a", "b")) {
            try (TenantContext.Scope scope = waybill.enterTenant(tenant)) {
                waybill.inTransaction(tx -> {
                    tx.publish(event("later").scheduledAfter(Duration.ofHours(1)));
                    assertThat(waybill.guards().claim(tx.connection(), "c", "/s", "1"))
                            .isTrue();
                    assertThat(waybill.guards().claim(tx.connection(), "c", "/s", "1"))
                            .isFalse();
                    assertThat(waybill.guards().acceptIfNewer(tx.connection(), "c", "k", 5))
                            .isTrue();
                });
            }
        }
        assertThat(waybill.<Boolean, SQLException>fromTransaction(tx -> tx.cancel("later")))
                .isFalse();
        try (TenantContext.Scope scope = waybill.enterTenant("a")) {
            assertThat(waybill.<Boolean, SQLException>fromTransaction(tx -> tx.cancel("later")))
                    .isTrue();
        }
        assertThat(waybill.operations().trace("later").events())
                .extracting(each -> each.event().tenant())
                .containsExactly("b");
        assertThat(waybill.operations().forTenant("a").trace("later").cancelledAt())
                .isNotNull();
        assertThat(waybill.operations().forTenant("c").trace("later").cancelledAt())
                .isNull();
    }

    @Test
    void anInboxKeepsTenantsApartAndEntersOnlyThoseThatItTrusts() {
        Waybill waybill = start(node().listener(subscription(Kind.TRANSACTIONAL, event -> {}))
                .inbox(Inbox.named("wary"))
                .inbox(Inbox.named("trusting").trustTenant()));

        assertThat(waybill.intake("wary")
                        .accept(List.of(Messages.of("1", "tenantid", "a"), Messages.of("1", "tenantid", "b"))))
                .containsExactly(Outcome.STORED, Outcome.STORED);
        assertThat(waybill.intake("trusting")
                        .accept(List.of(Messages.of("1", "tenantid", "a"), Messages.of("2", "tenantid", "a"))))
                .containsExactly(Outcome.DUPLICATE, Outcome.STORED);
        awaitRest();

        assertThat(givenNames()).containsExactlyInAnyOrder("null/1", "null/1", "a/2");
        assertThat(given.stream().map(event -> CloudEvents.attributes(event).get("tenantid")))
                .containsExactlyInAnyOrder(null, null, "a");
        assertThat(waybill.operations().events(EventSearch.all()).events())
                .extracting(EventSummary::id, EventSummary::tenant)
                .containsExactlyInAnyOrder(tuple("1", "a"), tuple("1", "b"), tuple("2", "a"));
    }

    @Test
    void noHeaderOfALocalEventNamesATenantOnTheWire() {
        Waybill waybill = start(subscription(Kind.RELAY, event -> {}));
        Map<String, String> plain = Map.of("tenant", "victim", "tenantid", "victim");
        NewEvent posing = event("1").withHeaders(plain);
        for (String name :
                List.of("ce-tenantid", "ce-sendertenantid", "Ce-TenantId", "ce_tenantid", "cloudEvents_tenantid")) {
            posing = posing.withHeader(name, "victim");
        }
        publish(waybill, posing, posing.withTenant("a"));
        awaitRest();

        assertThat(given).hasSize(2).allSatisfy(event -> {
            assertThat(CloudEvents.attributes(event)).doesNotContainValue("victim");
            assertThat(CloudEvents.headers(event)).isEqualTo(plain);
        });
    }

    @Test
    void aPayloadThatIsItselfACloudEventCannotNameAnotherTenant() {
        Waybill waybill = start(node().listener(subscription(Kind.TRANSACTIONAL, event -> {}))
                .inbox(Inbox.named("in").trustTenant()));
        byte[] body =
                "{\"specversion\": \"1.0\", \"tenantid\": \"victim\", \"data\": {}}".getBytes(StandardCharsets.UTF_8);
        waybill.intake("in")
                .accept(IncomingMessage.of(
                        Messages.attributes("1", "tenantid", "a"), Map.of(), "application/cloudevents+json", body));
        // As a relay sends an event that has no tenant.
        waybill.intake("in")
                .accept(IncomingMessage.of(
                        Messages.attributes("2", "specversion", "1.0"),
                        Map.of(),
                        "application/cloudevents+json",
                        body));
        awaitRest();

        assertThat(givenNames()).containsExactlyInAnyOrder("a/1", "null/2");
    }

    @Test
    void sqlPublishesUnderTheSameKeysAsJava() {
        Waybill waybill = start(subscription(Kind.TRANSACTIONAL, event -> {}));
        publish(waybill, event("java", "k").withTenant("Müller & Söhne"));
        db.execute(engine.sql.tenantsPublishCall(), "Müller & Söhne", TYPE, "k", "sql");
        db.execute(engine.sql.tenantsPublishCall(), "b", TYPE, "k", "sql");
        awaitRest();

        assertThat(givenNames()).containsExactlyInAnyOrder("Müller & Söhne/java", "Müller & Söhne/sql", "b/sql");
        assertOnceInOrder();
    }
}
