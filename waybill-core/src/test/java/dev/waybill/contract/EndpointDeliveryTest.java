package dev.waybill.contract;

import static dev.waybill.contract.Customers.answer;
import static dev.waybill.contract.Customers.isTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.EndpointDisabled;
import dev.waybill.EndpointSettings;
import dev.waybill.Endpoints;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.internal.store.EndpointRow;
import dev.waybill.spi.EndpointTransport;
import dev.waybill.spi.EndpointTransport.Answer;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Order, failure and takeover of the calls to endpoints. */
class EndpointDeliveryTest extends EndpointContract {

    @Test
    void twoNodesKeepEachKeysOrderAndEachEndpointsLimitAmidFailures() throws Exception {
        Queue<EndpointTransport.Request> accepted = new ConcurrentLinkedQueue<>();
        Set<String> busyKeys = ConcurrentHashMap.newKeySet();
        Queue<String> overlaps = new ConcurrentLinkedQueue<>();
        Random random = new Random(7);
        customers.script = request -> {
            String host = request.url().getHost() + " ";
            String key = host + request.event().key();
            if (!busyKeys.add(key)
                    || busyKeys.stream().filter(each -> each.startsWith(host)).count() > 4) {
                overlaps.add(key);
            }
            boolean fails = random.nextInt(8) == 0;
            return CompletableFuture.supplyAsync(
                    () -> {
                        if (!fails) {
                            accepted.add(request);
                        }
                        busyKeys.remove(key);
                        return new Answer(fails ? 500 : 200, "", Duration.ZERO);
                    },
                    CompletableFuture.delayedExecutor(random.nextInt(3), TimeUnit.MILLISECONDS));
        };
        List<Waybill> nodes = List.of(start(hooks(PATIENT)), start(hooks(PATIENT)));
        Stream.of("a", "b", "c").forEach(host -> add(nodes.get(0).endpoints(), host));

        inParallel(2, number -> {
            for (int i = 0; i < 10; i++) {
                List<NewEvent> some = IntStream.range(0, 8)
                        .mapToObj(key -> NewEvent.json(TYPE, "{}").withKey("k" + key))
                        .toList();
                nodes.get(number).inTransaction(tx -> tx.publishAll(some));
            }
            return true;
        });
        awaitNothingOwed();

        assertThat(accepted).hasSize(3 * 160);
        assertOnceInOrder(accepted);
        assertThat(overlaps).isEmpty();
        awaitAttempts(customers.requests.size());
    }

    @Test
    void aBadEventHoldsOnlyItsKeyAndAHangingEndpointOnlyItself() {
        CompletableFuture<Answer> hanging = new CompletableFuture<>();
        customers.script = request ->
                isTo("hangs", request) ? hanging : answer(request.event().id().equals("bad") ? 400 : 200);
        Waybill waybill = start(hooks(TOMORROW));
        Endpoints endpoints = waybill.endpoints();
        String id = add(endpoints, "a");
        add(endpoints, "hangs");

        publish(waybill, event("bad", "k"));
        waybill.inTransaction(tx -> tx.publishAll(
                IntStream.range(0, 100).mapToObj(i -> event("behind" + i, "k")).toList()));
        publish(waybill, event("other", "j"));

        for (String host : List.of("a", "hangs")) {
            Wait.untilAsserted(() -> assertThat(customers.sentTo(host)).containsExactlyInAnyOrder("bad", "other"));
        }
        Wait.until(() -> endpoints.find(id).orElseThrow().pending() == 101);
        assertThat(waybill.health().problems()).isEmpty();
        hanging.complete(new Answer(200, "", Duration.ZERO));
        Wait.until(() -> customers.sentTo("hangs").size() == 102);
    }

    @Test
    void aDeliveryThatRunsOutOfAttemptsLetsItsKeyGoOn() {
        customers.script = request -> answer(request.event().id().equals("bad") ? 500 : 200);
        Waybill waybill = start(hooks(QUICK));
        String id = add(waybill.endpoints(), "a");

        publish(waybill, event("bad", "k"), event("next", "k"));

        awaitLog(waybill.endpoints(), id, "bad FAILED", "next DELIVERED");
        assertThat(customers.sentTo("a")).containsExactly("bad", "bad", "bad", "next");
    }

    @Test
    void aDeliveryThatHasGrownOldUntriedIsStillRetried() {
        CompletableFuture<Answer> slow = new CompletableFuture<>();
        customers.script = request ->
                request.event().id().equals("1") ? slow : answer(request.event().attempt() < 3 ? 503 : 200);
        Waybill waybill = start(hooks(PATIENT));
        String id = add(waybill.endpoints(), "a");
        publish(waybill, event("1", "k"), event("2", "k"));
        awaitLog(waybill.endpoints(), id, "1 PENDING", "2 PENDING");

        db.execute("UPDATE waybill_delivery SET queued_at = '2020-01-01' WHERE position = 2");
        slow.complete(new Answer(200, "", Duration.ZERO));

        awaitLog(waybill.endpoints(), id, "1 DELIVERED", "2 DELIVERED");
    }

    @Test
    void oneTenantsManyHangingEndpointsLeaveRoomAndLockedRowsHideNoOther() throws SQLException {
        customers.script = request -> isTo("hangs", request) ? new CompletableFuture<>() : answer(200);
        Waybill waybill = start(node().relay(hooks(PATIENT)).drainTimeout(Duration.ZERO));
        Endpoints greedy = waybill.endpoints().forTenant("greedy");
        waybill.inTransaction(tx -> IntStream.range(0, 210).forEach(i -> add(greedy.in(tx.connection()), "hangs")));
        add(waybill.endpoints().forTenant("modest"), "sound");
        publish(
                waybill,
                NewEvent.bytes(TYPE, "application/octet-stream", new byte[1 << 20])
                        .withTenant("greedy"));
        Wait.until(() -> customers.sentTo("hangs").size() >= 4);

        publish(waybill, event("1").withTenant("modest"));
        customers.awaitSent("sound", "1");
        assertThat(customers.sentTo("hangs")).hasSize(4);

        try (Connection frozen = db.begin()) {
            for (String id : db.rows("SELECT id FROM waybill_endpoint WHERE tenant = 'greedy' ORDER BY id")) {
                Jdbc.execute(frozen, "SELECT 1 FROM waybill_endpoint_queue WHERE endpoint_id = " + id + " FOR UPDATE");
            }
            for (int i = 2; i <= 20; i++) {
                publish(waybill, event(String.valueOf(i)).withTenant("modest"));
                awaitAttempts(i);
            }
        }
    }

    @Test
    void aPageThatIsCutForItsManyEndpointsLosesNothing() {
        assumeTrue(engine == Engine.POSTGRESQL, "The cut is the same everywhere, and bulk is slow on the others.");
        customers.script = request -> new CompletableFuture<>();
        Waybill waybill = start(node().relay(hooks(PATIENT).lanes(1)).drainTimeout(Duration.ZERO));
        Endpoints many = waybill.endpoints().forTenant("many");
        waybill.inTransaction(tx -> IntStream.range(0, 120).forEach(i -> add(many.in(tx.connection()), "a")));

        // The first make the pages grow.
        waybill.inTransaction(tx -> {
            tx.publishAll(events(1500, 1500));
            tx.publishAll(TenantContract.eventsOf("many", 200, 3));
        });
        awaitRest();

        assertThat(db.rows("SELECT count(*), count(DISTINCT position) FROM waybill_delivery"))
                .containsExactly("24000 200");
    }

    @Test
    void anEndpointThatIsDownIsLeftAloneUntilItIsChanged() {
        customers.script = request -> answer(isTo("down", request) ? 503 : 200);
        Waybill waybill = start(hooks(TOMORROW));
        Endpoints endpoints = waybill.endpoints();
        String id = add(endpoints, "down");
        String sound = add(endpoints, "sound");

        waybill.inTransaction(tx -> tx.publishAll(events(30, 30)));
        Wait.until(() -> db.number("SELECT count(*) FROM waybill_endpoint_queue WHERE failures = 3") == 1);
        publish(waybill, event("later"));
        Wait.until(() -> log(endpoints, sound).contains("later DELIVERED"));

        assertThat(customers.sentTo("down")).hasSizeBetween(3, 7);
        assertThat(endpoints.find(id).orElseThrow().failingSince()).isNotNull();
        assertThat(waybill.operations().status().health().problems()).isEmpty();

        endpoints.change(id, EndpointSettings.to("https://mended"));
        publish(waybill, event("last"));
        awaitNothingOwed();
        assertThat(customers.sentTo("mended")).hasSize(32);
    }

    @Test
    void anEndpointThatFailsForTooLongIsDisabled() {
        customers.giveUpAfter = Duration.ofMillis(100);
        customers.script = request -> answer(0);
        Waybill waybill = start(hooks(PATIENT));
        String id = add(waybill.endpoints(), "dead");

        Wait.until(() -> {
            publish(waybill, NewEvent.json(TYPE, "{}"));
            return waybill.endpoints().find(id).orElseThrow().disabledReason() != null;
        });

        awaitNothingOwed();
        assertThat(db.rows("SELECT DISTINCT state FROM waybill_delivery")).containsExactly("failed");
        assertThat(db.number("SELECT count(*) FROM waybill_log WHERE type = ?", EndpointDisabled.TYPE))
                .isEqualTo(1);
    }

    @Test
    void retryAfterAndARateLimitHoldBackOnlyTheirEndpoints() {
        customers.script = request -> isTo("asks", request)
                ? CompletableFuture.completedFuture(new Answer(429, "", Duration.ofHours(1)))
                : answer(200);
        Waybill waybill = start(hooks(PATIENT));
        Endpoints endpoints = waybill.endpoints();
        add(endpoints, "asks");
        String limited = endpoints
                .add("hooks", EndpointSettings.to("https://limited").rateLimit(1, Duration.ofHours(1)))
                .id();
        add(endpoints, "free");
        publish(waybill, event("first"));
        awaitAttempts(3);

        endpoints.resend(limited, newest(endpoints, limited).id());
        endpoints.change(limited, EndpointSettings.sameUrl());
        waybill.inTransaction(tx -> tx.publishAll(events(20, 2)));

        awaitAttempts(23);
        assertThat(customers.sentTo("asks")).containsExactly("first");
        assertThat(customers.sentTo("limited")).containsExactly("first");
    }

    @Test
    void aLostNodesCallIsRepeatedOnlyAfterItsLease() {
        customers.script = request -> isTo("a", request) ? new CompletableFuture<>() : answer(200);
        Waybill lost = start(node().relay(hooks(QUICK)).drainTimeout(Duration.ZERO));
        String id = add(lost.endpoints(), "a");
        publish(lost, event("1", "k"));
        customers.awaitSent("a", "1");
        lost.close();
        customers.script = request -> answer(200);

        Waybill other = start(hooks(QUICK));
        String witness = add(other.endpoints(), "b");
        publish(other, event("2", "k"), event("3", "k"));
        awaitLog(other.endpoints(), witness, "2 DELIVERED", "3 DELIVERED");
        assertThat(customers.sentTo("a")).containsExactly("1");

        db.execute("UPDATE waybill_endpoint_queue SET held_until = '2020-01-01' WHERE endpoint_id = "
                + EndpointRow.idOf(id));
        awaitLog(other.endpoints(), id, "1 DELIVERED", "2 DELIVERED", "3 DELIVERED");
        assertThat(customers.sentTo("a")).containsExactly("1", "1", "2", "3");
    }

    @Test
    void aResultIsNotRecordedForAnotherDeliveryThatHasItsIdSinceAFailover() {
        CompletableFuture<Answer> slow = new CompletableFuture<>();
        customers.script = request -> slow;
        Waybill waybill = start(hooks(TOMORROW));
        String id = add(waybill.endpoints(), "a");
        publish(waybill, event("1"));
        customers.awaitSent("a", "1");
        customers.script = request -> answer(500);

        db.execute("UPDATE waybill_delivery SET queued_at = '2100-01-01'");
        slow.complete(new Answer(200, "", Duration.ZERO));

        awaitAttempts(1);
        assertThat(newest(waybill.endpoints(), id).lastAttempt().status()).isEqualTo(500);
    }

    @Test
    void anOpenTransactionOnAnEndpointHoldsUpNoCall() throws SQLException {
        customers.script = request -> answer(isTo("a", request) ? 410 : 200);
        Waybill waybill = start(hooks(TOMORROW));
        String id = add(waybill.endpoints(), "a");
        add(waybill.endpoints(), "b");

        try (Connection open = db.begin()) {
            waybill.endpoints().in(open).change(id, EndpointSettings.to("https://mended"));
            publish(waybill, event("1"));
            awaitAttempts(2);
            open.commit();
        }

        assertThat(waybill.endpoints().find(id).orElseThrow().disabledReason()).isNull();
    }

    static void assertOnceInOrder(Collection<EndpointTransport.Request> requests) {
        requests.stream()
                .collect(Collectors.groupingBy(
                        request -> request.url() + " " + request.event().key(),
                        Collectors.mapping(request -> request.event().version(), Collectors.toList())))
                .forEach((key, versions) ->
                        assertThat(versions).as(key).isSorted().doesNotHaveDuplicates());
    }
}
