package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.Retry;
import dev.waybill.Status;
import dev.waybill.Trace;
import dev.waybill.Trace.State;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Status and traces. */
class InspectionTest extends Contract {

    private final AtomicBoolean broken = new AtomicBoolean(true);

    @Test
    void aTraceSaysWhyAnInvoiceWasPaidButNeverPosted() {
        backlog(applying("absent"), List.of());
        Waybill waybill = start(node().listener(applying("audit"))
                .listener(failingWhile(broken, "ledger"))
                .listener(applying("flaky", (event, tx) -> {
                            throw new IllegalStateException("try later");
                        })
                        .retry(new Retry(5, Duration.ofHours(1), Duration.ofHours(1))))
                .listener("stock", "stock.*", (event, tx) -> {}));
        publish(waybill, event("bad-sent", "4711"), event("paid", "4711"));
        awaitCount("audit", 2);
        Wait.until(() -> pending().size() == 4
                && pending().stream().noneMatch(row -> row.contains("running") || row.endsWith("due 0")));

        Trace trace = waybill.operations().traceKey("4711", Long.MAX_VALUE, 10);

        assertThat(trace.prunedUntil()).isNull();
        assertThat(trace.events()).extracting(journey -> journey.event().id()).containsExactly("paid", "bad-sent");
        assertThat(describe(trace.events().get(0)))
                .containsExactly(
                        "absent QUEUED null",
                        "audit APPLIED null",
                        "flaky WAITING bad-sent",
                        "ledger WAITING bad-sent",
                        "stock NOT_WANTED null");
        assertThat(describe(trace.events().get(1)))
                .containsExactly(
                        "absent QUEUED null",
                        "audit APPLIED null",
                        "flaky RETRYING null",
                        "ledger FAILED null",
                        "stock NOT_WANTED null");
        assertThat(fate(waybill, "bad-sent", "ledger").error()).contains("broken");
        assertThat(fate(waybill, "paid", "audit").at()).isBetween(Instant.now().minusSeconds(180), Instant.now());

        waybill.operations().as("ada").skip(awaitFailed(waybill, "ledger"), "posted by hand");
        Trace.Fate skipped = fate(waybill, "bad-sent", "ledger");
        assertThat(List.of(skipped.state(), skipped.actor(), skipped.reason()))
                .isEqualTo(List.of(State.SKIPPED, "ada", "posted by hand"));
        awaitFate(waybill, "paid", "ledger", State.APPLIED);
    }

    @Test
    void aKeysTracePagesBackwardsAndBeginsWithWhatIsNotInTheLogYet() {
        try (Waybill waybill = node().listener(applying("l")).start()) {
            waybill.inTransaction(tx -> tx.publishAll(events(15, 3)));
            awaitCount("l", 15);
        }
        Waybill publisher = start(node().publishOnly());
        publish(publisher, event("unsequenced", "k1"), event("scheduled", "k1").scheduledAfter(Duration.ofDays(1)));

        List<String> ids = new ArrayList<>();
        List<Trace.Journey> page =
                publisher.operations().traceKey("k1", Long.MAX_VALUE, 2).events();
        while (!page.isEmpty()) {
            page.forEach(journey ->
                    ids.add(journey.event().id() + " " + journey.fates().get(0).state()));
            page = publisher
                    .operations()
                    .traceKey("k1", page.get(page.size() - 1).event().position(), 2)
                    .events();
        }

        assertThat(ids)
                .containsExactly(
                        "scheduled SCHEDULED",
                        "unsequenced QUEUED",
                        "e13 APPLIED",
                        "e10 APPLIED",
                        "e7 APPLIED",
                        "e4 APPLIED",
                        "e1 APPLIED");
    }

    @Test
    void statusCountsEachKindOfWork() {
        Waybill waybill = start(failingWhile(broken, "l"));
        assertThat(waybill.operations().status().health().healthy()).isTrue();
        publish(waybill, event("bad", "k"), event("behind", "k"), event("fine", "j"));
        awaitPending("bad failed 1", "behind waiting 0");
        awaitRest();
        waybill.operations().pause("l");
        publish(waybill, event("in-the-log", "j"), NewEvent.json("test.unwanted", "{}"));
        Wait.until(() -> waybill.operations().status().head() == 5);
        waybill.close();
        Waybill publisher = start(node().publishOnly());
        publish(publisher, event("in-the-outbox"), NewEvent.json("test.unwanted", "{}"));

        Status status = publisher.operations().status();

        Status.Subscription l = status.subscriptions().get(0);
        assertThat(List.of(l.backlog(), l.waiting(), l.retrying(), l.failed())).containsExactly(3L, 1L, 0L, 1L);
        assertThat(List.of(l.exact(), l.paused(), l.stalled(), l.unattended()))
                .containsExactly(true, true, false, false);
        assertThat(l.types()).containsExactly(TYPE);
        assertThat(l.oldest()).isBetween(Duration.ofMillis(1), Duration.ofMinutes(3));
        assertThat(status.tableBytes().get("log")).isPositive();
        assertThat(status.health().problems()).containsExactly("l has 1 FAILED. Retry or skip them.");
    }

    @Test
    void aLiveNodeThatMakesNoProgressIsStalled() throws SQLException {
        Waybill waybill = start(applying("l").timeout(Duration.ofSeconds(1)));
        try (Connection blocker = db.begin()) {
            Jdbc.execute(blocker, "SELECT * FROM waybill_cursor FOR UPDATE");
            publish(waybill, event("e"));
            assertThat(waybill.operations().status().health().healthy()).isTrue();

            Wait.until(
                    () -> waybill.operations().status().subscriptions().get(0).stalled());
            assertThat(waybill.health().healthy()).isTrue();
            assertThat(waybill.operations().status().health().problems())
                    .singleElement()
                    .asString()
                    .contains("no progress");
        }
        Wait.until(() -> waybill.operations().status().health().healthy());
    }

    @Test
    void aSubscriptionIsUnattendedUntilANodePollsForIt() {
        backlog(applying("l"), List.of());
        db.execute("UPDATE waybill_subscription SET created_at = created_at - INTERVAL '1' HOUR");
        Waybill tool = start(node().publishOnly());
        assertThat(tool.operations().status().health().problems())
                .singleElement()
                .asString()
                .contains("served by no node");

        start(applying("l"));
        Wait.until(() -> tool.operations().status().health().healthy());
    }

    @Test
    void aQueuePagesAcrossEventsThatAreNotWanted() {
        List<NewEvent> events = new ArrayList<>(events(3, 3));
        events.addAll(Collections.nCopies(4000, NewEvent.json("test.unwanted", "{}")));
        events.add(event("last"));
        backlog(applying("l").lanes(64), events);
        Operations operations = start(node()).operations();
        Wait.until(() -> operations.status().head() == 4004);

        List<String> ids = new ArrayList<>();
        long next = 0;
        do {
            Operations.Queued page = operations.queued("l", next, 2);
            page.events().forEach(event -> ids.add(event.id()));
            next = page.next();
        } while (next != 0);

        assertThat(ids).containsExactly("e0", "e1", "e2", "last");
        assertThat(operations.status().subscriptions().get(0).backlog()).isEqualTo(4);
    }

    private static List<String> describe(Trace.Journey journey) {
        return journey.fates().stream()
                .map(fate -> fate.subscription() + " " + fate.state() + " " + fate.behind())
                .toList();
    }
}
