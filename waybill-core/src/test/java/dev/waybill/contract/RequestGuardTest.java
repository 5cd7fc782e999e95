package dev.waybill.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.CommitInDoubtException;
import dev.waybill.GuardedRequest;
import dev.waybill.GuardedResponse;
import dev.waybill.NewEvent;
import dev.waybill.RequestGuard;
import dev.waybill.TenantContext;
import dev.waybill.Transaction;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.testing.ChildJvm;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RequestGuardTest extends Contract {

    private static final byte[] BODY = "{\"amount\":10}".getBytes(UTF_8);
    private static final String REPLAYED = "Idempotent-Replayed";

    @Test
    void aRepeatGetsTheStoredResponseAndAnotherRequestIsRefused() {
        Waybill waybill = start(node().publishOnly());
        byte[] everyByte = new byte[256];
        IntStream.range(0, 256).forEach(i -> everyByte[i] = (byte) i);
        GuardedResponse response = GuardedResponse.of(402)
                .withHeader("Link", "<a>; title=\"zoë: 1\"")
                .withHeader("link", "")
                .withHeader("set-cookie", "session=secret")
                .withBody(everyByte);

        assertThat(waybill.requestGuard().handle(request("k"), tx -> response)).isSameAs(response);
        GuardedResponse repeat = pay(waybill, request("\"k\""));

        assertThat(repeat.status()).isEqualTo(402);
        assertThat(repeat.body()).isEqualTo(everyByte);
        assertThat(repeat.headers())
                .isEqualTo(Map.of("Link", List.of("<a>; title=\"zoë: 1\"", ""), REPLAYED, List.of("true")));
        assertThat(List.of(
                        GuardedRequest.of("PUT", "/payments", BODY),
                        GuardedRequest.of("POST", "/refunds", BODY),
                        GuardedRequest.of("POST", "/payments?twice", BODY),
                        GuardedRequest.of("POST", "/payments", "{\"amount\":11}".getBytes(UTF_8))))
                .extracting(other ->
                        pay(waybill, other.withCaller("ada").withKey("k")).status())
                .containsOnly(422);
        assertThat(pay(waybill, request(null)).status()).isEqualTo(400);
        assertThat(pay(waybill, request("a, b")).status()).isEqualTo(400);
        assertThat(pay(waybill, request("k").withCaller(null)).status()).isEqualTo(403);
        assertThat(pay(waybill, request("k").withCaller("")).status()).isEqualTo(403);
        assertThat(applied("api")).isEmpty();
    }

    @Test
    void whatDoesNotCommitLeavesItsKeyFree() {
        Waybill waybill = start(node().maxPayloadBytes(100).publishOnly());
        RequestGuard guard = waybill.requestGuard();

        assertThatThrownBy(() -> guard.handle(request("k"), tx -> {
                    book(tx, "thrown");
                    throw new IOException("declined");
                }))
                .hasMessage("declined");
        for (int status : new int[] {408, 429, 500, 503}) {
            GuardedResponse response = guard.handle(request("k"), tx -> {
                book(tx, "failed");
                return GuardedResponse.of(status);
            });
            assertThat(response.status()).isEqualTo(status);
        }
        assertThatIllegalStateException()
                .isThrownBy(() -> guard.handle(
                        request("k"), tx -> book(tx, "large").withBody(new byte[guard.maxResponseBytes()])))
                .withMessageContainingAll("rolled back", "the limit is 100");
        // As a deadlock does on MySQL, when the work catches its error and goes on.
        assertThatThrownBy(() -> guard.handle(request("k"), tx -> {
                    behindWaybillsBack(tx).rollback();
                    return book(tx, "half");
                }))
                .isExactlyInstanceOf(WaybillException.class)
                .hasMessageContainingAll("rolled back", "had ended");

        assertThat(pay(waybill, request("k")).headers()).doesNotContainKey(REPLAYED);
        assertThat(applied("api")).containsExactly("k");
        assertThat(eventCount()).isEqualTo(1);

        assertThatThrownBy(() -> guard.handle(request("early"), tx -> {
                    behindWaybillsBack(tx).commit();
                    throw new IOException("too late");
                }))
                .hasMessage("too late");
        assertThatIllegalStateException()
                .isThrownBy(() -> pay(waybill, request("early")))
                .withMessageContaining("committed without a response");
    }

    /** A rival that waited would hang here, since the first request goes on only when the rivals have their answers. */
    @Test
    void whileARequestRunsItsRepeatsAreRefusedAtOnceAndNobodyElseWaits() throws Exception {
        Waybill first = start(node().publishOnly());
        Waybill second = start(node(db.pool(config -> config.setTransactionIsolation("TRANSACTION_SERIALIZABLE")))
                .publishOnly());
        pay(first, request("old"));
        db.execute("UPDATE waybill_request SET received_at = received_at - INTERVAL '8' DAY");
        CountDownLatch inside = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        Future<GuardedResponse> running =
                inBackground(() -> first.requestGuard().handle(request("k"), tx -> {
                    inside.countDown();
                    Wait.on(release);
                    return book(tx, "k");
                }));
        Wait.on(inside);

        long fastest = Long.MAX_VALUE;
        for (Waybill node : List.of(first, second, first, second)) {
            long began = System.nanoTime();
            assertThat(pay(node, request("k")).status()).isEqualTo(409);
            fastest = Math.min(fastest, System.nanoTime() - began);
        }
        assertThat(fastest).as("below MySQL's shortest lock timeout").isLessThan(1_000_000_000);
        for (int i = 0; i < 10; i++) {
            assertThat(pay(second, request("other" + i)).status()).isEqualTo(201);
        }
        second.operations().prune();
        assertThat(db.number("SELECT count(*) FROM waybill_request")).isEqualTo(10);

        release.countDown();
        assertThat(pay(first, request("old")).headers()).doesNotContainKey(REPLAYED);
        assertThat(running.get().body()).isEqualTo(pay(second, request("k")).body());
    }

    @Test
    void racingRepeatsDoTheWorkOnceAtEachIsolationLevel() throws Exception {
        Waybill waybill = start(node().publishOnly());
        int[] levels = {
            Connection.TRANSACTION_READ_COMMITTED,
            Connection.TRANSACTION_REPEATABLE_READ,
            Connection.TRANSACTION_SERIALIZABLE
        };
        List<String> keys = IntStream.range(0, 15).mapToObj(i -> "k" + i).toList();
        CyclicBarrier together = new CyclicBarrier(4);

        List<List<String>> answers = inParallel(4, thread -> {
            List<String> bodies = new ArrayList<>();
            for (int i = 0; i < keys.size(); i++) {
                GuardedRequest request = request(keys.get(i)).withIsolation(levels[i % 3]);
                together.await(Wait.DEADLINE.toSeconds(), TimeUnit.SECONDS);
                GuardedResponse response;
                do {
                    response = pay(waybill, request);
                } while (response.status() == 409);
                together.await(Wait.DEADLINE.toSeconds(), TimeUnit.SECONDS);
                // Repeats of a finished request do not refuse each other.
                assertThat(pay(waybill, request).body()).isEqualTo(response.body());
                bodies.add(new String(response.body(), UTF_8));
            }
            return bodies;
        });

        assertThat(answers).containsOnly(answers.get(0));
        assertThat(applied("api")).isEqualTo(keys);
    }

    @Test
    void serializableRequestsWithOtherKeysDoNotFailEachOtherAndTheLevelIsTheirsAlone() throws Exception {
        Waybill waybill = start(node(db.pool(4)).publishOnly());
        CyclicBarrier together = new CyclicBarrier(3);
        db.execute(engine == Engine.POSTGRESQL ? "ANALYZE waybill_request" : "ANALYZE TABLE waybill_request");

        List<Integer> statuses = inParallel(
                3,
                thread -> waybill.requestGuard()
                        .handle(request("k" + thread).withIsolation(Connection.TRANSACTION_SERIALIZABLE), tx -> {
                            together.await(Wait.DEADLINE.toSeconds(), TimeUnit.SECONDS);
                            return GuardedResponse.of(204);
                        })
                        .status());

        assertThat(statuses).containsOnly(204);
        assertThat(seesLaterCommit(waybill, request("a").withIsolation(Connection.TRANSACTION_READ_COMMITTED)))
                .isTrue();
        assertThat(seesLaterCommit(waybill, request("b").withIsolation(Connection.TRANSACTION_REPEATABLE_READ)))
                .isFalse();
        assertThat(seesLaterCommit(waybill, request("c"))).isEqualTo(engine == Engine.POSTGRESQL);
        // The guard has taken no snapshot before the work's first read.
        waybill.requestGuard().handle(request("d"), tx -> {
            pay(waybill, request("meanwhile"));
            assertThat(Jdbc.rows(tx.connection(), "SELECT event_id FROM effect"))
                    .contains("meanwhile");
            return GuardedResponse.of(204);
        });
    }

    @Test
    void keysBelongToTheirTenantAndCallerAndGoWithTheTenant() {
        TestDatabase own = closeLater(engine.server().newDatabase(engine.migrated));
        Waybill waybill = start(node().publishOnly());
        waybill.tenantDatabases().add("apart", own.pool(3));
        List<String> tenants = List.of("a", "ab", "apart");

        pay(waybill, request("k"));
        pay(waybill, request("k").withCaller("bob"));
        pay(waybill, request("ak").withCaller("ad"));
        tenants.forEach(tenant -> assertThat(isReplayedIn(waybill, tenant)).isFalse());

        assertThat(applied("api")).hasSize(5);
        assertThat(own.rows("SELECT event_id FROM effect, waybill_request")).containsExactly("k");
        waybill.operations().removeTenant("a", "contract ended");
        assertThat(tenants).map(tenant -> isReplayedIn(waybill, tenant)).containsExactly(false, true, true);
        assertThat(pay(waybill, request("k")).headers()).containsKey(REPLAYED);
    }

    @Test
    void aRepeatSettlesACommitInDoubt() throws IOException {
        TcpProxy proxy = proxy();
        Waybill waybill = start(node(through(proxy)).publishOnly());

        assertThatThrownBy(() -> waybill.requestGuard().handle(request("k"), tx -> {
                    proxy.cutReplyTo("COMMIT", engine.sql.clientPort(tx.connection()));
                    return book(tx, "k");
                }))
                .isInstanceOf(CommitInDoubtException.class);

        assertThat(payOnceFree(waybill, "k").headers()).containsKey(REPLAYED);
        assertThat(applied("api")).containsExactly("k");
    }

    @Test
    @Tag("slow")
    void aProcessThatIsKilledAtAnyStepHasDoneAllOrNothing() throws IOException {
        ChildJvm child = closeLater(new ChildJvm(List.of(), ChildRequests.class, db.url()));
        Waybill waybill = start(node().publishOnly());
        Pattern ready = Pattern.compile(ChildRequests.READY + "(\\d+)\\.");
        Wait.until(() -> ready.matcher(child.output()).find());
        int steps = Integer.parseInt(ready.matcher(child.output())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
        List<String> keys =
                IntStream.rangeClosed(1, steps).mapToObj(i -> "k" + i).toList();
        List<String> committed = applied("api");
        // After the key, the work's row, its event and its response; then after the commit, and after the answer.
        assertThat(steps - committed.size()).isGreaterThanOrEqualTo(4);
        assertThat(committed).hasSizeGreaterThanOrEqualTo(2);
        assertThat(keys)
                .filteredOn(key -> !committed.contains(key))
                .map(key -> waybill.requestGuard()
                        .handle(request(key), tx -> GuardedResponse.of(503))
                        .status())
                .endsWith(409, 409, 409, 409);

        child.kill();

        for (String key : keys) {
            GuardedResponse response = payOnceFree(waybill, key);
            assertThat(response.headers().containsKey(REPLAYED)).as(key).isEqualTo(committed.contains(key));
            assertThat(db.rows("SELECT event_key FROM effect WHERE event_id = ?", key))
                    .containsExactly(new String(response.body(), UTF_8));
        }
        assertThat(eventCount()).isEqualTo(steps);
    }

    static GuardedRequest request(String key) {
        return GuardedRequest.of("POST", "/payments", BODY).withCaller("ada").withKey(key);
    }

    static GuardedResponse pay(Waybill waybill, GuardedRequest request) {
        return waybill.requestGuard().handle(request, tx -> book(tx, Objects.requireNonNull(request.key())));
    }

    /** A row, an event without an id of its own, and a response that no other run gives. */
    private static GuardedResponse book(Transaction tx, String name) {
        String receipt = UUID.randomUUID().toString();
        try {
            Jdbc.execute(
                    tx.connection(),
                    "INSERT INTO effect (listener, event_id, event_key, version, attempt) VALUES ('api', ?, ?, 0, 0)",
                    name,
                    receipt);
            tx.publish(NewEvent.json(TYPE, "{}"));
            // The event is written before this statement, and not with the commit.
            Jdbc.execute(tx.connection(), "SELECT 1");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return GuardedResponse.of(201).withBody(receipt.getBytes(UTF_8));
    }

    private static GuardedResponse payOnceFree(Waybill waybill, String key) {
        GuardedResponse[] last = new GuardedResponse[1];
        Wait.until(() -> {
            last[0] = pay(waybill, request(key));
            return last[0].status() != 409;
        });
        return last[0];
    }

    private static Connection behindWaybillsBack(Transaction tx) throws SQLException {
        return tx.connection().getMetaData().getConnection();
    }

    private static boolean isReplayedIn(Waybill waybill, String tenant) {
        try (TenantContext.Scope scope = waybill.enterTenant(tenant)) {
            return pay(waybill, request("k")).headers().containsKey(REPLAYED);
        }
    }

    private static boolean seesLaterCommit(Waybill waybill, GuardedRequest request) throws SQLException {
        GuardedResponse response = waybill.requestGuard().handle(request, tx -> {
            List<String> before = Jdbc.rows(tx.connection(), "SELECT count(*) FROM effect");
            pay(waybill, request("during-" + request.key()));
            return GuardedResponse.of(
                    before.equals(Jdbc.rows(tx.connection(), "SELECT count(*) FROM effect")) ? 304 : 200);
        });
        return response.status() == 200;
    }

    private long eventCount() {
        return db.number("SELECT (SELECT count(*) FROM waybill_outbox) + (SELECT count(*) FROM waybill_log)");
    }
}
