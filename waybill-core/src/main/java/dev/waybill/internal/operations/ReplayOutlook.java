package dev.waybill.internal.operations;

import dev.waybill.EventSummary;
import dev.waybill.Operations;
import dev.waybill.Replay;
import dev.waybill.Status.Kind;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.store.ReplayCounts;
import dev.waybill.internal.store.ReplayCounts.Count;
import dev.waybill.internal.store.ReplayCounts.Standing;
import dev.waybill.internal.store.SubscriptionStore.Known;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a replay would do, in numbers and in the words that every tool asks its question with. */
record ReplayOutlook(
        Kind kind,
        long from,
        long positions,
        @Nullable EventSummary first,
        long events,
        long repeated,
        long skippedReturning,
        long skippedLeftOut,
        long failedReturning,
        long failedLeftOut,
        boolean mustPauseFirst)
        implements Operations.ReplayPreview {

    static ReplayOutlook read(
            Desk desk, Connection connection, Known known, Replay replay, long from, long positions, boolean mustPause)
            throws SQLException {
        ReplayCounts store = new ReplayCounts(desk.store().dialect(), desk.whose(), known.id());
        Map<Standing, Count> counts = store.from(connection, from);
        Count passed = counts.getOrDefault(Standing.PASSED, Count.NONE);
        Count skipped = counts.getOrDefault(Standing.SKIPPED, Count.NONE);
        Count failed = counts.getOrDefault(Standing.FAILED, Count.NONE);
        boolean relay = known.kind() == Kind.RELAY;
        Count claimedAgain = replay.isRebuild() ? counts.getOrDefault(Standing.CLAIMED, Count.NONE) : Count.NONE;
        Count skippedAgain = replay.isRebuild() ? skipped : Count.NONE;
        Count failedAgain = replay.isRebuild() || relay
                ? failed
                : new Count(passed.events() == 0 ? 0 : store.displaced(connection, from), Long.MAX_VALUE);
        Count running = passed.plus(claimedAgain).plus(skippedAgain).plus(failedAgain);
        return new ReplayOutlook(
                known.kind(),
                from,
                positions,
                desk.store().history().summaries(connection, List.of(running.first()), 1).stream()
                        .findFirst()
                        .orElse(null),
                running.events(),
                claimedAgain.events() + (relay ? passed.events() : 0),
                skippedAgain.events(),
                skipped.events() - skippedAgain.events(),
                failedAgain.events(),
                failed.events() - failedAgain.events(),
                mustPause);
    }

    @Override
    public List<String> consequences() {
        List<String> sentences = new ArrayList<>();
        sentences.add(
                first == null
                        ? "From position " + from + " on, no event will run that would not run anyway."
                        : "From position " + from + " on, " + count(events, "event") + " will run. The first is "
                                + first.type() + " " + Text.quote(first.id()) + " of "
                                + first.time().truncatedTo(ChronoUnit.SECONDS) + ", at position " + first.position()
                                + ".");
        if (repeated > 0) {
            sentences.add((kind == Kind.RELAY ? "It SENDS AGAIN " : "THE EFFECT HAPPENS AGAIN for ")
                    + count(repeated, "event")
                    + (kind == Kind.RELAY ? ", since a relay keeps no claims." : "."));
        } else if (events > 0) {
            sentences.add("It has applied none of them before.");
        }
        if (skippedReturning > 0) {
            sentences.add("It includes " + skipped(skippedReturning) + ". What was done by hand is then DONE TWICE.");
        }
        if (failedReturning > 0) {
            sentences.add("It includes " + count(failedReturning, "FAILED event") + ", with new attempts.");
        }
        if (skippedLeftOut > 0) {
            sentences.add("It leaves out " + skipped(skippedLeftOut) + ".");
        }
        if (failedLeftOut > 0) {
            sentences.add("It leaves out " + count(failedLeftOut, "FAILED event") + ".");
        }
        return sentences;
    }

    private static String skipped(long events) {
        return count(events, "event") + (events == 1 ? " that was" : " that were") + " skipped or expired";
    }

    private static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}
