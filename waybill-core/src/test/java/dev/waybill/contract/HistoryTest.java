package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.EventPage;
import dev.waybill.EventSearch;
import dev.waybill.EventSummary;
import dev.waybill.Failures;
import dev.waybill.Migrations;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.SetupException;
import dev.waybill.Throughput;
import dev.waybill.Waybill;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** The operations without a node, and the log as a history. */
class HistoryTest extends Contract {

    private static final EventSearch ALL = EventSearch.all();
    private static final Duration HOUR = Duration.ofHours(1);

    @Test
    void aToolNeitherMigratesNorRegistersAndItsChangesReachTheNodes() {
        DataSource pool = db.pool(1);
        DataSource empty = closeLater(db.server().newDatabase()).pool(1);
        assertThatThrownBy(() -> Operations.open(empty))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("not installed", "waybill migrate");

        AtomicBoolean broken = new AtomicBoolean(true);
        Waybill waybill = start(failingWhile(broken, "l"));
        assertThatThrownBy(() -> Operations.open(pool, null, "other_")).hasMessageContaining("prefix other_");
        publish(waybill, event("bad1"), event("bad2"), event("bad3"));
        awaitPending("bad1 failed 1", "bad2 failed 1", "bad3 failed 1");
        broken.set(false);

        Operations tool = Operations.open(pool).as("ada");
        assertThat(tool.failed(Failures.of("l").after(2)))
                .extracting(failed -> failed.event().id())
                .containsExactly("bad3");
        assertThat(tool.retry(Failures.of("l").at(List.of(1L, 3L, 99L)))).isEqualTo(2);

        awaitPending("bad2 failed 1");
        assertThat(tool.actions(Long.MAX_VALUE, 10))
                .singleElement()
                .extracting(Operations.Action::actor, Operations.Action::detail)
                .containsExactly(
                        "ada",
                        "2 events from position 1 to 3, with the error \"dev.waybill.PermanentFailure: broken\"");
        assertThatThrownBy(() -> tool.takeIn(1)).hasMessageContaining("a node that has its inbox");
    }

    @Test
    void theLogIsSearchedCountedAndPrunedByTheTimesOfItsEvents() {
        Waybill waybill = start(failingWhile(new AtomicBoolean(true), "l"));
        NewEvent other = NewEvent.json("other.thing", "{}").withId("d").withKey("k");
        publish(waybill, event("a", "k"), event("bad"), event("c", "j"), other, event("e", "k"));
        awaitCount("l", 3);
        awaitRest();
        // One event an hour, the last of them just now. Exactly, or the turn of an hour could leave a gap.
        db.execute("UPDATE waybill_log SET sequenced_at = " + engine.sql.now());
        for (int position = 1; position <= 4; position++) {
            db.execute("UPDATE waybill_log SET sequenced_at = sequenced_at - INTERVAL '%d' HOUR WHERE position = %d"
                    .formatted(5 - position, position));
        }
        db.execute("UPDATE waybill_log SET occurred_at = sequenced_at");
        Operations operations = Operations.open(db.pool(1));
        Instant now = operations.now();
        assertThat(operations.status().now()).isAfter(now);

        assertThat(ids(operations, ALL)).isEqualTo("e d c bad a");
        assertThat(ids(operations, ALL.oldestFirst())).isEqualTo("a bad c d e");
        assertThat(ids(operations, ALL.withKey("k"))).isEqualTo("e d a");
        assertThat(ids(operations, ALL.withKey("k").ofType("test.*").oldestFirst()))
                .isEqualTo("a e");
        assertThat(ids(operations, ALL.withId("c"))).isEqualTo("c");
        assertThat(ids(operations, ALL.withId("c").withKey("k"))).isEmpty();
        assertThat(ids(operations, ALL.withKey("K"))).isEmpty();
        assertThat(ids(operations, ALL.ofType("other.th_ng"))).isEmpty();
        assertThat(ids(operations, ALL.since(ago(now, 210)).before(ago(now, 30))))
                .isEqualTo("d c bad");
        assertThat(operations.events(ALL.withKey("k").limit(3)).more()).isFalse();

        Throughput throughput = operations.throughput(HOUR, 8);
        assertThat(throughput.start().getEpochSecond() % 3600).isZero();
        assertThat(throughput.counts()).hasSize(8).startsWith(0L, 0L).containsSequence(0L, 1L, 1L, 1L, 1L, 1L);

        assertThat(operations.prunable()).isZero();
        waybill.close();
        operations.as("ada").setRetention(Duration.ofMinutes(90), Duration.ofDays(30));
        assertThat(operations.prunable()).as("a and c, since bad is FAILED").isEqualTo(2);
        assertThat(operations.prune()).isEqualTo(2);
        assertThat(operations.prunable()).isZero();
        assertThat(operations.status().claimRetention()).isEqualTo(Duration.ofDays(30));
        assertThat(operations.status().prunedUntil()).isBetween(ago(now, 150), ago(now, 90));
        assertThat(operations.prune()).isZero();
        assertThat(operations.actions(Long.MAX_VALUE, 2))
                .extracting(Operations.Action::action)
                .containsExactly("prune", "set retention");

        assertThat(ids(operations, ALL.since(ago(now, 210)))).isEqualTo("e d bad");
        assertThat(ids(operations, ALL.since(ago(now, 150)))).isEqualTo("e d");
        assertThat(ids(operations, ALL.before(ago(now, 150)))).isEqualTo("bad");
        assertThat(ids(operations, ALL.before(ago(now, 210)))).isEmpty();
        assertThat(ids(operations, ALL.byArrival().since(ago(now, 210)).before(ago(now, 30))))
                .isEqualTo("d bad");
        assertThat(operations.events(ALL.since(ago(now, 210))).prunedUntil())
                .isEqualTo(operations.status().prunedUntil());
        assertThat(operations.events(ALL.since(ago(now, 30))).prunedUntil()).isNull();
        operations.skip(Failures.all(), "done by hand");
        assertThat(operations.prunable()).isEqualTo(1);
    }

    @Test
    void aSearchThatFindsLittleSaysWhereItStoppedAndATailFindsWhatComesLater() {
        Migrations.defaults().apply(db.pool(1));
        Operations operations = Operations.open(db.pool(1));
        EventSearch tail = ALL.oldestFirst().ofType("rare.*");
        assertThat(operations.events(tail).next()).isZero();

        plant(1, 1, "rare.thing");
        plant(2, 10_001, TYPE);
        EventSearch rare = ALL.withKey("k").ofType("rare.*");
        EventPage first = operations.events(rare);

        assertThat(first.events()).isEmpty();
        assertThat(first.more()).isTrue();
        assertThat(first.next()).isEqualTo(2);
        assertThat(first.reached()).isEqualTo("2001-01-01T00:00:00Z");
        assertThat(ids(operations, rare.after(first.next()))).isEqualTo("1");

        EventPage seen = operations.events(tail.after(1));
        assertThat(seen.events()).isEmpty();
        assertThat(seen.next()).isEqualTo(10_001);
        plant(10_002, 10_002, "rare.thing");
        assertThat(ids(operations, tail.after(seen.next()))).isEqualTo("10002");
    }

    private void plant(int from, int through, String type) {
        boolean postgres = engine == Engine.POSTGRESQL;
        String time = postgres ? "TIMESTAMPTZ '2001-01-01 00:00Z'" : "'2001-01-01'";
        db.execute("""
                INSERT INTO waybill_log (position, sequenced_at, occurred_at, bucket, incoming, event_id, source, type,
                                         content_type, payload, %s)
                WITH RECURSIVE digit (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM digit WHERE n < 100)
                SELECT n, %s, %s, 0, false, concat(n), '/test', '%s', 'text/plain', '', %s
                FROM (SELECT 101 * high.n + low.n AS n FROM digit high, digit low) numbers WHERE n BETWEEN %d AND %d""".formatted(
                        postgres ? "key" : "`key`, outbox_seq, size",
                        time,
                        time,
                        type,
                        postgres ? "'k'" : "'k', 0, 0",
                        from,
                        through));
    }

    private static Instant ago(Instant now, int minutes) {
        return now.minus(Duration.ofMinutes(minutes));
    }

    /** All that a search finds, two to a page. */
    private static String ids(Operations operations, EventSearch search) {
        List<String> ids = new ArrayList<>();
        EventPage page = null;
        do {
            page = operations.events((page == null ? search : search.after(page.next())).limit(2));
            page.events().stream().map(EventSummary::id).forEach(ids::add);
        } while (page.more());
        return String.join(" ", ids);
    }
}
