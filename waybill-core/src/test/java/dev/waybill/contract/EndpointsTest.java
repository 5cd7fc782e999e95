package dev.waybill.contract;

import static dev.waybill.contract.Customers.answer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.waybill.Endpoint;
import dev.waybill.EndpointDisabled;
import dev.waybill.EndpointSettings;
import dev.waybill.Endpoints;
import dev.waybill.Event;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.Replay;
import dev.waybill.TenantContext;
import dev.waybill.Waybill;
import dev.waybill.spi.EndpointTransport;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

/** Who gets what, and what applications and operators can do about it. */
class EndpointsTest extends EndpointContract {

    @Test
    void anEndpointGetsItsTenantsEventsOfItsTypesFromWhenItWasAdded() throws SQLException {
        Waybill publisher = start(node().relay(hooks(QUICK).includeIncoming())
                .inbox(Inbox.named("in"))
                .publishOnly());
        Endpoints acme = publisher.endpoints().forTenant("acme");
        publish(publisher, event("in the outbox").withTenant("acme"));
        try (Connection undone = db.begin()) {
            add(acme.in(undone), "undone");
            undone.rollback();
        }
        publisher.inTransaction(tx -> {
            acme.in(tx.connection())
                    .add("hooks", EndpointSettings.to("https://acme").types("test.*"));
            tx.publish(event("a1", "k").withTenant("acme"));
        });
        String nobodys = add(publisher.endpoints(), "none");
        try (TenantContext.Scope scope = publisher.enterTenant("acme2")) {
            add(publisher.endpoints(), "acme2");
            publish(publisher, event("b1", "k"));
        }
        Map<String, String> attributes =
                Map.of("specversion", "1.0", "id", "claimed", "source", "/far", "type", TYPE, "tenantid", "acme");
        publisher.intake("in").accept(IncomingMessage.of(attributes, Map.of(), "text/plain", new byte[0]));
        publish(
                publisher,
                NewEvent.json("other.type", "{}").withTenant("acme"),
                event("n1", "k"),
                event("a2", "k").withTenant("acme"));

        start(hooks(QUICK).includeIncoming());
        awaitNothingOwed();

        assertThat(customers.sentTo("acme")).containsExactly("a1", "a2");
        assertThat(customers.sentTo("acme2")).containsExactly("b1");
        assertThat(customers.sentTo("none")).containsExactly("n1");
        assertThat(customers.requests).hasSize(4);
        assertThat(acme.list(null, 10)).extracting(Endpoint::url).containsExactly("https://acme");
        assertThat(publisher.endpoints().list(null, 10))
                .extracting(Endpoint::id)
                .containsExactly(nobodys);
        List<Endpoint> all = publisher.operations().endpoints().list(null, 10);
        assertThat(all).extracting(Endpoint::tenant).containsExactlyInAnyOrder("acme", "acme2", null);
        assertThat(publisher.operations().endpoints().list(all.get(0).id(), 1)).containsExactly(all.get(1));
    }

    @Test
    void noTenantReachesAnothersEndpointOrDelivery() {
        Waybill waybill = start(hooks(QUICK));
        Endpoints acme = waybill.endpoints().forTenant("acme");
        Endpoints other = waybill.endpoints().forTenant("other");
        String id = add(acme, "acme");
        String own = add(other, "other");
        publish(waybill, event("1").withTenant("acme"));
        awaitLog(acme, id, "1 DELIVERED");
        long delivery = newest(acme, id).id();

        for (Endpoints stranger : List.of(other, waybill.endpoints())) {
            assertThat(stranger.find(id)).isEmpty();
            List<Runnable> calls = List.of(
                    () -> stranger.change(id, EndpointSettings.to("https://thief")),
                    () -> stranger.rotateSecret(id, Duration.ZERO),
                    () -> stranger.disable(id, "No."),
                    () -> stranger.enable(id),
                    () -> stranger.remove(id),
                    () -> stranger.deliveries(id, Long.MAX_VALUE, 1),
                    () -> stranger.attempts(id, delivery, 1),
                    () -> stranger.sendTest(id),
                    () -> stranger.resend(id, delivery),
                    () -> stranger.recover(id, Instant.EPOCH));
            calls.forEach(call ->
                    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining("no endpoint"));
        }
        assertThatIllegalArgumentException().isThrownBy(() -> other.attempts(own, delivery, 1));
        assertThatIllegalArgumentException().isThrownBy(() -> other.resend(own, delivery));
        for (Endpoints narrowed :
                List.of(other, waybill.operations().forTenant("other").endpoints())) {
            assertThatIllegalStateException().isThrownBy(() -> narrowed.forTenant("acme"));
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> acme.add("hoks", EndpointSettings.to("https://a")))
                .withMessageContaining("no relay to endpoints");
    }

    @Test
    void aTransactionWhoseReadsWouldLockThePublishersOutIsRefused() throws SQLException {
        Waybill waybill = start(node().relay(hooks(QUICK)).publishOnly());
        try (Connection connection = db.begin()) {
            connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            Endpoints endpoints = waybill.endpoints().in(connection);
            if (engine == Engine.POSTGRESQL) {
                assertThat(endpoints.find(add(endpoints, "a"))).isPresent();
            } else {
                assertThatIllegalStateException().isThrownBy(() -> add(endpoints, "a"));
            }
        }
    }

    @Test
    void aChangeKeepsWhatItDoesNotNameAndASecretOverlapsItsSuccessor() {
        Waybill waybill = start(hooks(QUICK));
        Endpoints endpoints = waybill.endpoints();
        Endpoints.Added added = endpoints.add(
                "hooks",
                EndpointSettings.to("https://user:password@a:8443/in?token=t")
                        .types(TYPE)
                        .header("X-Kept", "1")
                        .header("X-Gone", "2")
                        .rateLimit(1000, Duration.ofSeconds(1)));
        String second = endpoints.rotateSecret(added.id(), Duration.ofHours(1));
        endpoints.change(added.id(), EndpointSettings.sameUrl().withoutHeader("x-gone"));
        publish(waybill, event("1"));
        customers.awaitSent("a", "1");
        String third = endpoints.rotateSecret(added.id(), Duration.ZERO);
        publish(waybill, event("2"));
        customers.awaitSent("a", "1", "2");

        assertThat(customers.requests.stream().map(EndpointTransport.Request::secrets))
                .containsExactly(List.of(second, added.secret()), List.of(third));
        assertThat(customers.requests).allSatisfy(request -> {
            assertThat(request.headers()).isEqualTo(Map.of("X-Kept", "1"));
            assertThat(request.url()).hasToString("https://user:password@a:8443/in?token=t");
        });
        assertThat(endpoints.find(added.id()).orElseThrow())
                .returns("https://a:8443/in", Endpoint::url)
                .returns(List.of(TYPE), Endpoint::types)
                .returns(1000, Endpoint::rateCalls);
    }

    @Test
    void aGoneEndpointIsDisabledAndRecoversWhatItMissedInOrder() {
        Queue<Event<EndpointDisabled>> notices = new ConcurrentLinkedQueue<>();
        Waybill waybill = start(
                hooks(TOMORROW), Listener.named("mail").on(EndpointDisabled.class, (event, tx) -> notices.add(event)));
        Endpoints acme = waybill.endpoints().forTenant("acme");
        String id = add(acme, "gone");
        add(acme, "sound");
        publish(waybill, event("0", "k").withTenant("acme"));
        awaitLog(acme, id, "0 DELIVERED");
        customers.script = request -> answer(Customers.isTo("gone", request) ? 410 : 200);

        int missed = 1050;
        List<NewEvent> events = TenantContract.eventsOf("acme", missed, 50);
        waybill.inTransaction(tx -> tx.publishAll(events));
        Wait.until(() -> !notices.isEmpty());
        awaitNothingOwed();

        assertThat(notices).singleElement().returns("acme", Event::tenant);
        assertThat(notices.element().payload())
                .isEqualTo(new EndpointDisabled(
                        id, "hooks", "https://gone", "It answered 410, which says that it is gone."));
        assertThat(customers.sentTo("gone")).hasSizeBetween(2, 5);
        assertThat(customers.sentTo("sound")).hasSize(1 + missed);
        assertThat(waybill.health().problems()).isEmpty();
        assertThat(waybill.operations().status().health().problems()).isEmpty();
        assertThatIllegalStateException().isThrownBy(() -> acme.sendTest(id)).withMessageContaining("disabled");

        customers.requests.clear();
        customers.script = request -> answer(200);
        assertThat(acme.recover(id, Instant.EPOCH))
                .returns((long) missed, Endpoints.Recovery::deliveries)
                .returns(null, Endpoints.Recovery::prunedUntil);
        awaitNothingOwed();
        assertThat(customers.sentTo("gone")).hasSize(missed);
        EndpointDeliveryTest.assertOnceInOrder(customers.requests);
        assertThat(acme.find(id).orElseThrow().disabledReason()).isNull();
    }

    @Test
    void aTestAResendAndAReplaySendAgainAndEachAttemptIsInTheLog() {
        Waybill waybill = start(hooks(TOMORROW));
        Endpoints endpoints = waybill.operations().as("ada").endpoints();
        String id = add(endpoints, "a");
        add(endpoints, "b");
        customers.script = request -> answer(Customers.isTo("a", request) ? 500 : 200);
        publish(waybill, event("1", "k"));
        awaitAttempts(2);
        customers.script = request -> answer(204);
        long delivery = newest(endpoints, id).id();

        endpoints.resend(id, delivery);
        awaitLog(endpoints, id, "1 DELIVERED");
        endpoints.resend(id, delivery);
        awaitAttempts(4);
        Instant between = waybill.operations().now();
        String test = endpoints.sendTest(id);
        awaitAttempts(5);
        assertThat(endpoints.resendAll(id, between).deliveries()).isEqualTo(1);
        awaitAttempts(6);

        assertThat(customers.sentTo("a")).containsExactly("1", "1", "1", test, test);
        assertThat(customers.sentTo("b")).containsExactly("1");
        assertThat(endpoints.attempts(id, delivery, 10))
                .map(attempt -> attempt.number() + " " + attempt.status() + " " + attempt.answer())
                .containsExactly("3 204 said 204", "2 204 said 204", "1 500 said 500");
        assertThat(waybill.operations().actions(Long.MAX_VALUE, 3))
                .map(action -> action.actor() + " " + action.action())
                .containsExactly("ada resend all", "ada test endpoint", "ada resend");

        waybill.operations().replay(Replay.from("hooks", 1));
        customers.awaitSent("b", "1", "1");
    }

    @Test
    void anEventStaysOnlyWhileAnEndpointIsOwedItAndItsLogGoesWithIt() {
        Waybill waybill = start(hooks(TOMORROW));
        Endpoints endpoints = waybill.endpoints();
        String id = add(endpoints, "a");
        customers.script = request -> answer(request.event().id().equals("bad") ? 400 : 200);
        publish(waybill, event("1"), event("bad"), event("2"));
        awaitAttempts(3);
        awaitRest();
        waybill.operations().setRetention(Duration.ZERO, Duration.ofDays(1));

        waybill.operations().prune();
        assertThat(log(endpoints, id)).containsExactly("bad PENDING");
        assertThat(db.rows("SELECT event_id FROM waybill_log")).containsExactly("bad");
        awaitAttempts(1);
        assertThat(endpoints.recover(id, Instant.EPOCH).prunedUntil()).isNotNull();
        awaitAttempts(2);

        endpoints.remove(id);
        Wait.untilAsserted(() -> {
            waybill.operations().prune();
            for (String table : List.of("log", "endpoint", "endpoint_queue", "delivery", "delivery_attempt")) {
                assertThat(db.number("SELECT count(*) FROM waybill_" + table))
                        .as(table)
                        .isZero();
            }
        });
    }

    @Test
    void aPauseStopsTheCallsAndATenantsRemovalTakesItsEndpoints() {
        Waybill waybill = start(hooks(TOMORROW));
        Operations operations = waybill.operations();
        Endpoints all = operations.endpoints();
        String leaver = add(all.forTenant("leaver"), "leaver");
        String stayer = add(all.forTenant("stayer"), "stayer");
        publish(waybill, event("1").withTenant("leaver"), event("2").withTenant("stayer"));
        awaitAttempts(2);

        operations.forTenant("leaver").pauseAll();
        all.resendAll(leaver, Instant.EPOCH);
        all.resendAll(stayer, Instant.EPOCH);
        awaitAttempts(3);
        assertThat(customers.sentTo("leaver")).containsExactly("1");

        assertThat(operations.removeTenant("leaver", "It has left.")).isEqualTo(1);
        assertThat(all.list(null, 10)).extracting(Endpoint::id).containsExactly(stayer);
        assertThat(db.number("SELECT count(*) FROM waybill_delivery")).isEqualTo(1);
        awaitAttempts(2);

        operations.pause("hooks");
        all.resendAll(stayer, Instant.EPOCH);
        start(hooks(TOMORROW)).close();
        assertThat(log(all, stayer)).containsExactly("2 PENDING");
        operations.resume("hooks");
        awaitLog(all, stayer, "2 DELIVERED");
    }

    @Test
    void aTenantWithItsOwnDatabaseHasItsEndpointsThere() {
        TestDatabase own = closeLater(engine.server().newDatabase(engine.migrated));
        Waybill waybill = start(node().relay(hooks(QUICK)).tenantDatabase("acme", own.pool(4)));
        try (TenantContext.Scope scope = waybill.enterTenant("acme")) {
            String id = add(waybill.endpoints(), "acme");
            publish(waybill, event("1"));
            awaitLog(waybill.operations().forTenant("acme").endpoints(), id, "1 DELIVERED");
        }
        assertThat(own.number("SELECT count(*) FROM waybill_endpoint")).isEqualTo(1);
        assertThat(db.number("SELECT count(*) FROM waybill_endpoint")).isZero();
    }
}
