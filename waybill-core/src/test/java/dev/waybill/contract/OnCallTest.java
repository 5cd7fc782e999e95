package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.EventPage;
import dev.waybill.EventSearch;
import dev.waybill.EventSummary;
import dev.waybill.Failures;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.Relay;
import dev.waybill.Replay;
import dev.waybill.StartFrom;
import dev.waybill.Status;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** The answers that someone on call relies on. */
class OnCallTest extends Contract {

    private static final Instant PLANTED = Instant.parse("2001-01-01T00:00:00Z");

    @Test
    void aPeriodFindsEventsByTheTimeThatTheyShow() {
        Waybill waybill = start(node().inbox(Inbox.named("in")));
        Operations operations = waybill.operations();
        Instant then = operations.now().minus(Duration.ofMinutes(2));
        publish(waybill, event("late").withTime(then), event("ahead").withTime(then.plus(Duration.ofDays(1))));
        waybill.intake("in").accept(Messages.of("message", "time", then.toString()));
        publish(waybill, event("now"));
        Wait.until(() -> operations.status().head() == 4);

        EventSearch minute = EventSearch.all().since(then.minusSeconds(1)).before(then.plusSeconds(60));
        assertThat(ids(operations, minute)).containsExactly("message", "late");
        assertThat(ids(operations, minute.oldestFirst())).containsExactly("late", "message");
        assertThat(ids(operations, EventSearch.all().since(then.plus(Duration.ofHours(1)))))
                .containsExactly("ahead");
        assertThat(ids(operations, minute.byArrival())).isEmpty();
    }

    @Test
    void aBacklogIsCountedWhereverItLiesAndALatecomerIsFoundFarFromItsPeriod() {
        backlog(applying("l"), List.of());
        plant(1, 20, TYPE, "2001-01-01");
        plant(21, 55_020, "test.unwanted", "2002-01-01");
        plant(55_021, 57_020, TYPE, "2002-01-01");
        Operations operations = Operations.open(db.pool(1));

        Status.Subscription counted = operations.status().subscriptions().get(0);
        assertThat(counted.backlog()).isEqualTo(2020);
        assertThat(counted.exact()).isTrue();

        db.execute("UPDATE waybill_log SET occurred_at = occurred_at - INTERVAL '1' YEAR WHERE position = 57000");
        EventSearch day = EventSearch.all().since(PLANTED).before(PLANTED.plus(Duration.ofDays(1)));
        assertThat(ids(operations, day)).hasSize(21).startsWith("20", "19").endsWith("1", "57000");

        // Subscriptions share the rows that one status reads, so with ten behind it must estimate.
        for (int i = 0; i < 9; i++) {
            db.execute(
                    "INSERT INTO waybill_subscription (name, kind, wants_incoming, created_at) VALUES ('m%d', 'relay', false, %s)"
                            .formatted(i, engine.sql.now()));
        }
        db.execute("""
                INSERT INTO waybill_cursor (subscription_id, first_bucket, last_bucket, position, stamp, moved_at)
                SELECT id, 0, 1023, 0, 0, created_at FROM waybill_subscription WHERE kind = 'relay'""");
        db.execute("UPDATE waybill_log SET type = ? WHERE position BETWEEN 20001 AND 30000", TYPE);
        Status.Subscription estimated = operations.status().subscriptions().get(0);
        assertThat(estimated.backlog()).isBetween(10_000L, 14_000L);
        assertThat(estimated.exact()).isFalse();
    }

    @Test
    void failuresAreGroupedByCauseAndTheRecordNamesIt() {
        backlog(applying("l"), List.of());
        plant(1, 605, TYPE, "2001-01-01");
        String letters = engine == Engine.POSTGRESQL
                ? "chr(97 + position::int % 26), chr(97 + position::int / 26)"
                : "char(97 + position % 26, 97 + position DIV 26 USING utf8mb4)";
        db.execute("""
                INSERT INTO waybill_pending (position, subscription_id, bucket, type, state, attempts, error, failed_at)
                SELECT l.position, s.id, 0, l.type, 'failed', 3, concat('No customer ''', %s, ''' in Köln'), sequenced_at
                FROM waybill_log l, waybill_subscription s""".formatted(letters));
        List<String> others = List.of(
                "https://a.example answered 400.",
                "https://a.example answered 401.",
                "https://a.example answered 500.",
                "relation \"ledger\" does not exist",
                "relation \"stock\" does not exist");
        for (int i = 0; i < others.size(); i++) {
            db.execute("UPDATE waybill_pending SET error = ? WHERE position = ?", others.get(i) + "\n\tat X", 601 + i);
        }
        Operations operations = Operations.open(db.pool(1));

        List<Operations.FailureGroup> groups = operations.failureGroups(Failures.all());
        assertThat(groups).extracting(Operations.FailureGroup::count).containsExactly(600L, 1L, 1L, 1L, 1L, 1L);
        assertThat(groups.subList(1, 6))
                .extracting(Operations.FailureGroup::error)
                .isEqualTo(others);
        assertThat(groups.get(0).error()).isEqualTo("No customer # in Köln");
        assertThat(groups.get(0).example()).isEqualTo("No customer 'ba' in Köln");
        assertThat(operations.retry(Failures.all().errorContains("NO CUSTOMER").dryRun()))
                .isEqualTo(600);

        assertThat(operations.skip(Failures.of("l").inGroup(others.get(1)), "revoked"))
                .isOne();
        operations.retry(Failures.of("l").inGroup(groups.get(0).error()).limit(500));
        operations.retry(Failures.all());
        assertThat(operations.actions(Long.MAX_VALUE, 3))
                .extracting(Operations.Action::detail)
                .containsExactly(
                        "104 events from position 501 to 605, with 5 errors, most often \"No customer # in Köln\"",
                        "500 events from position 1 to 500, with the error \"No customer # in Köln\"",
                        "the event \"602\" at position 602, with the error \"https://a.example answered 401.\"");
    }

    @Test
    void aMessageWithoutAnIdIsFoundByItsKeyAndItsDiscardingSaysWhatItWas() {
        Waybill waybill = start(node().inbox(Inbox.named("in")));
        Operations operations = waybill.operations();
        waybill.intake("in")
                .accept(List.of(
                        IncomingMessage.of(Map.of("partitionkey", "k"), Map.of(), null, new byte[0]),
                        Messages.of("m2", "partitionkey", "j", "keyversion", "x")));

        assertThat(operations.traceKey("k", Long.MAX_VALUE, 10).events())
                .singleElement()
                .satisfies(journey -> assertThat(journey.fates().get(0).error()).startsWith("Message 1."));
        assertThat(operations.whyNotTakeIn(2)).isEmpty();
        assertThat(Operations.open(db.pool(1)).whyNotTakeIn(2).orElseThrow()).contains("the inbox \"in\"");
        assertThat(start(node()).operations().whyNotTakeIn(2)).isPresent();

        String reason = operations.setAside(1, 1).get(0).reason();
        operations.discard(2, "junk");
        assertThat(operations.actions(Long.MAX_VALUE, 1).get(0).detail())
                .startsWith("message 2, with the id \"m2\", of the type " + TYPE + ", from \"urn:shop\"")
                .endsWith(reason);
    }

    @Test
    void aQueueEndsWithWhatIsStillInTheOutbox() {
        backlog(applying("l"), List.of(event("a"), NewEvent.json("test.unwanted", "{}"), event("b"), event("c")));

        Operations.Queued queued = Operations.open(db.pool(1)).queued("l", 0, 2);

        assertThat(queued.events()).isEmpty();
        assertThat(queued.inOutbox()).extracting(EventSummary::id).containsExactly("a", "b");
    }

    @Test
    void aReplaysPreviewCountsWhatThenRuns() {
        publish(start(node()), event("early", "k"));
        MemoryBroker broker = new MemoryBroker();
        Waybill waybill =
                start(node().listener(failingWhile(new AtomicBoolean(true), "l").startFrom(StartFrom.now()))
                        .relay(Relay.named("r").types(TYPE).to(broker).startFrom(StartFrom.beginning())));
        Operations operations = waybill.operations();
        publish(waybill, NewEvent.json("test.unwanted", "{}"), event("fine"), event("bad-by-hand"));
        operations.skip(awaitFailed(waybill, "l"), "posted by hand");
        publish(waybill, event("bad-after-early", "k"), event("behind", "k"), event("bad-alone"));
        awaitPending("bad-after-early failed 1", "behind waiting 0", "bad-alone failed 1");
        awaitRest();

        assertThat(counts(operations, Replay.from("l", 1)))
                .isEqualTo("2 from early, 0 repeated, skipped 0 and not 1, FAILED 1 and not 1");
        assertThat(counts(operations, Replay.from("l", 2)))
                .isEqualTo("0 from null, 0 repeated, skipped 0 and not 1, FAILED 0 and not 2");
        assertThat(counts(operations, Replay.from("r", 2)))
                .isEqualTo("5 from fine, 5 repeated, skipped 0 and not 0, FAILED 0 and not 0");
        assertThat(counts(operations.forTenant("nobody"), Replay.from("l", 2).rebuild()))
                .startsWith("0 from null");
        Replay rebuild = Replay.from("l", 2).rebuild();
        assertThat(counts(operations, rebuild))
                .isEqualTo("4 from fine, 1 repeated, skipped 1 and not 0, FAILED 2 and not 0");
        assertThat(operations.preview(rebuild).positions()).isEqualTo(6);

        operations.replay(rebuild);
        awaitApplied("l", "fine", "fine");
        awaitPending("bad-by-hand failed 1", "bad-after-early failed 1", "behind waiting 0", "bad-alone failed 1");
    }

    private static String counts(Operations operations, Replay replay) {
        Operations.ReplayPreview it = operations.preview(replay);
        return "%d from %s, %d repeated, skipped %d and not %d, FAILED %d and not %d"
                .formatted(
                        it.events(),
                        it.first() == null ? null : it.first().id(),
                        it.repeated(),
                        it.skippedReturning(),
                        it.skippedLeftOut(),
                        it.failedReturning(),
                        it.failedLeftOut());
    }

    /** Events whose ids are their positions, and whose times are the day on which they reached the log. */
    private void plant(int from, int through, String type, String day) {
        boolean postgres = engine == Engine.POSTGRESQL;
        String time = postgres ? "TIMESTAMPTZ '" + day + " 00:00Z'" : "'" + day + "'";
        db.execute("""
                INSERT INTO waybill_log (position, sequenced_at, occurred_at, bucket, incoming, event_id, source, type,
                                         content_type, payload%s)
                WITH RECURSIVE digit (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM digit WHERE n < 249)
                SELECT n, %s, %s, MOD(n, 1024), false, concat(n), '/test', '%s', 'text/plain', ''%s
                FROM (SELECT 250 * high.n + low.n AS n FROM digit high, digit low) numbers WHERE n BETWEEN %d AND %d""".formatted(
                postgres ? "" : ", outbox_seq, size", time, time, type, postgres ? "" : ", 0, 0", from, through));
    }

    /** All that a search finds, seven to a page. */
    private static List<String> ids(Operations operations, EventSearch search) {
        List<String> ids = new ArrayList<>();
        EventPage page = null;
        do {
            page = operations.events((page == null ? search : search.after(page.next())).limit(7));
            page.events().stream().map(EventSummary::id).forEach(ids::add);
        } while (page.more());
        return ids;
    }
}
