package dev.waybill.contract;

import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Listener;
import dev.waybill.Occurrence;
import dev.waybill.Operations;
import dev.waybill.PermanentFailure;
import dev.waybill.Schedule;
import dev.waybill.Schedule.CatchUp;
import dev.waybill.Schedules;
import dev.waybill.SetupException;
import dev.waybill.Status;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** The schedules are daily and half a day away. Days pass by setting their rows back. */
class RecurringTest extends Contract {

    private final Instant due = Instant.now().truncatedTo(HOURS).plus(12, HOURS);
    private final Map<String, Occurrence> payloads = new ConcurrentHashMap<>();

    @Test
    void eachOccurrenceIsPublishedOnceWhateverTheNodesAndThoughATransactionIsCutAtItsEnd() throws IOException {
        TcpProxy proxy = proxy();
        Waybill first = start(serving(through(proxy), nightly("n").key("k")));
        Future<Void> cut = proxy.cutNextReply(Pattern.compile("requested_at = NULL"));
        int days = bulk(1100);

        setBack(days);
        Wait.until(cut::isDone);
        start(serving(db.pool(4), nightly("n").key("k")));
        start(serving(db.pool(4), nightly("n").key("k")));

        awaitApplied(
                "l", IntStream.range(0, days).mapToObj(i -> id("n", days - i)).toArray(String[]::new));
        Instant last = due.minus(1, DAYS);
        assertThat(payloads.get(id("n", 1)))
                .isEqualTo(new Occurrence("n", last, LocalDate.ofInstant(last, UTC), last.minus(1, DAYS), false));
        assertThat(only(first).last()).isEqualTo(last);
        assertThat(only(first).next()).isEqualTo(due);
        assertThat(logged()).isEqualTo(days);
    }

    @Test
    void anOccurrenceComesWhenTheClockReachesItAndAFailedOneHoldsNoOtherBack() {
        AtomicBoolean first = new AtomicBoolean(true);
        Waybill waybill = start(node().listener(applying("l", (event, tx) -> {
                            if (first.getAndSet(false)) {
                                throw new PermanentFailure("The first fails.");
                            }
                        })
                        .lanes(1))
                .schedule(nightly("n").cron("* * * * * *", UTC)));

        awaitCount("l", 1);

        Instant failed = awaitFailed(waybill, "l").event().time();
        assertThat(applied("l")).contains("n@" + failed.plusSeconds(1));
    }

    @Test
    void missedOccurrencesAreCaughtUpAsChosenAndGoOnRecord() {
        Schedule[] schedules = {
            nightly("all"),
            nightly("latest").catchUp(CatchUp.LATEST),
            nightly("none").catchUp(CatchUp.NONE)
        };
        Operations operations =
                start(serving(db.pool(4), schedules).publishOnly()).operations();
        setBack(3);
        assertThat(operations.status().health().problems())
                .contains("The schedule all has an occurrence that is overdue. See the nodes' logs.");

        start(serving(db.pool(4), schedules));

        Wait.until(() -> operations.status().schedules().stream()
                .allMatch(each -> each.next().equals(due)));
        awaitRest();
        assertThat(applied("l")).containsExactlyInAnyOrder(id("all", 3), id("all", 2), id("all", 1), id("latest", 1));
        assertThat(payloads.get(id("latest", 1)).previous()).isNull();
        assertThat(actions(operations))
                .containsExactlyInAnyOrder(
                        "publish late all: 3 occurrences, due from " + ago(3) + " to " + ago(1),
                        "skip occurrences latest: 2 occurrences, due from " + ago(3) + " to " + ago(2),
                        "publish late latest: 1 occurrence, due at " + ago(1),
                        "skip occurrences none: 3 occurrences, due from " + ago(3) + " to " + ago(1));
        assertThat(operations.status().health().problems()).isEmpty();
    }

    @Test
    void theNewestDeployDecidesTheTimeUntilItIsRolledBackAndNoDayIsDoubledOrDropped() {
        Instant moved = due.plusSeconds(1800);
        Waybill old = start(serving(db.pool(4), nightly("n"), nightly("w")));
        db.execute("UPDATE waybill_recurring SET next_at = next_at - INTERVAL '24' HOUR WHERE name = 'n'");
        awaitApplied("l", id("n", 1));

        Waybill deployed = start(serving(db.pool(4), nightly("n").cron(daily(moved), UTC)));
        Wait.until(() -> only(old).next().equals(moved));
        // Only the old node has w. It has looked at both rows again by the time that it has published twice.
        for (int fired = 1; fired <= 2; fired++) {
            old.operations().schedules().fire("w");
            awaitCount("l", 1 + fired);
        }
        assertThat(actions(old.operations()))
                .filteredOn(each -> each.startsWith("change"))
                .hasSize(1);

        deployed.close();
        db.execute("UPDATE waybill_recurring SET seen_at = seen_at - INTERVAL '1' MINUTE WHERE name = 'n'");
        Wait.until(() -> only(old).next().equals(due));
        awaitRest();
        assertThat(applied("l")).filteredOn(id -> id.startsWith("n@")).containsExactly(id("n", 1));
        assertThat(only(old).cron()).isEqualTo(daily(due));
    }

    @Test
    void whatFellDueBetweenTwoDeploysIsPublishedUnderTheOldTimes() {
        start(serving(db.pool(4), nightly("n")).publishOnly());
        setBack(1);
        Instant moved = due.plusSeconds(1800);

        Waybill deployed = start(serving(db.pool(4), nightly("n").cron(daily(moved), UTC)));

        awaitApplied("l", id("n", 1));
        assertThat(only(deployed).next()).isEqualTo(moved);
    }

    @Test
    void anOperatorPausesFiresSkipsAndRemoves() {
        Waybill waybill = start(serving(db.pool(4), nightly("n")));
        Operations operations = Operations.open(db.pool(2)).as("ana");
        Schedules schedules = operations.schedules();

        assertThat(schedules.pause("n")).isTrue();
        assertThat(schedules.pause("n")).isFalse();
        setBack(2);
        assertThat(schedules.fire("n")).isTrue();
        awaitCount("l", 1);
        assertThat(payloads.values()).singleElement().matches(Occurrence::manual);
        assertThat(only(waybill).next()).isEqualTo(ago(2));
        assertThat(operations.status().health().problems()).isEmpty();

        assertThat(schedules.resume("n")).isTrue();
        awaitCount("l", 3);
        schedules.pause("n");
        setBack(4);
        assertThat(schedules.resumeSkipping("n", "billed by hand")).isTrue();
        Wait.until(() -> only(waybill).next().equals(due));
        assertThat(actions(operations).get(0)).startsWith("skip occurrences n: 4 occurrences");
        assertThat(logged()).isEqualTo(3);

        assertThatIllegalStateException()
                .isThrownBy(() -> schedules.remove("n"))
                .withMessageContaining("would add it again");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> schedules.fire("m"))
                .withMessageContaining("There are: [n]");
        assertThatIllegalStateException()
                .isThrownBy(() -> operations.forTenant("acme").schedules());
        waybill.close();
        db.execute("UPDATE waybill_recurring SET seen_at = seen_at - INTERVAL '1' MINUTE");
        assertThat(schedules.fire("n")).isTrue();
        assertThat(schedules.fire("n")).isFalse();
        assertThat(operations.status().health().problems())
                .contains("The schedule n is served by no node. Start one, or remove the schedule.");
        schedules.remove("n");
        assertThat(operations.status().schedules()).isEmpty();
    }

    @Test
    void aScheduleThatCouldNotBePublishedOrReadStopsTheStart() {
        record Night(String warehouse, int shift) {}

        assertThatThrownBy(node().schedule(nightly("n")).requireTenant("*")::start)
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("The schedule n", "requires one");
        assertThatThrownBy(node().schedule(nightly("n"))
                        .listener(Listener.named("l").on(TYPE, Night.class, (event, tx) -> {}))::start)
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("The schedule n", "cannot be read as Night");
        assertThat(db.number("SELECT count(*) FROM waybill_recurring")).isZero();
    }

    private WaybillBuilder serving(DataSource pool, Schedule... schedules) {
        WaybillBuilder node = node(pool)
                .pollInterval(Duration.ofMillis(100))
                .listener(Listener.named("l").grouped().on(TYPE, Occurrence.class, (event, tx) -> {
                    payloads.put(event.id(), event.payload());
                    apply("l", event, tx);
                }));
        List.of(schedules).forEach(node::schedule);
        return node;
    }

    private Schedule nightly(String name) {
        return Schedule.named(name).cron(daily(due), UTC).type(TYPE);
    }

    private static String daily(Instant time) {
        return "0 " + time.atZone(UTC).getMinute() + " " + time.atZone(UTC).getHour() + " * * *";
    }

    private void setBack(int days) {
        db.execute("UPDATE waybill_recurring SET next_at = next_at - INTERVAL '" + 24 * days + "' HOUR");
    }

    private Instant ago(int days) {
        return due.minus(days, DAYS);
    }

    private String id(String schedule, int daysAgo) {
        return schedule + "@" + ago(daysAgo);
    }

    private static Status.Schedule only(Waybill waybill) {
        return waybill.operations().status().schedules().get(0);
    }

    private static List<String> actions(Operations operations) {
        return operations.actions(Long.MAX_VALUE, 100).stream()
                .map(each -> each.action() + " " + each.subscription() + ": " + each.detail())
                .toList();
    }
}
