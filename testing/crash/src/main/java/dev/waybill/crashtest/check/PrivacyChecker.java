package dev.waybill.crashtest.check;

import dev.waybill.crashtest.check.Privacy.Erasure;
import dev.waybill.crashtest.check.Privacy.Outcome;
import dev.waybill.crashtest.check.Privacy.Reading;
import dev.waybill.crashtest.check.Privacy.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Holds the readings of people's values against the erasures. What raced with an erasure may go either way. */
final class PrivacyChecker {

    private final Findings findings;
    private final Map<String, List<Erasure>> bySubject = new HashMap<>();

    /** For each event, a time by which it had committed, and its keys with it. */
    private final Map<String, Long> firstSeen = new HashMap<>();

    private final Set<List<Object>> reported = new HashSet<>();

    private PrivacyChecker(Findings findings) {
        this.findings = findings;
    }

    /** Only the events that the database holds are judged, since a failover may have lost the others' keys with them. */
    static void check(Privacy privacy, Set<String> events, Findings findings) {
        PrivacyChecker checker = new PrivacyChecker(findings);
        for (Erasure erasure : privacy.erasures()) {
            checker.add(privacy.failovers().stream().anyMatch(erasure.span()::overlaps) ? inDoubt(erasure) : erasure);
        }
        for (Reading reading : privacy.readings()) {
            checker.firstSeen.merge(reading.event(), reading.span().until(), Math::min);
        }
        privacy.readings().stream()
                .filter(reading -> events.contains(reading.event()) && reading.outcome() != Outcome.SEALED)
                .forEach(checker::judge);
    }

    /** A failover may have taken back any part of it, which some nodes had seen and others had not. */
    private static Erasure inDoubt(Erasure erasure) {
        return new Erasure(erasure.subject(), new Span(erasure.span().from(), Long.MAX_VALUE), false);
    }

    private void add(Erasure erasure) {
        bySubject.computeIfAbsent(erasure.subject(), none -> new ArrayList<>()).add(erasure);
        if (erasure.destroyed()) {
            findings.addErasure();
        }
    }

    private void judge(Reading reading) {
        List<Erasure> theirs = bySubject.getOrDefault(reading.subject(), List.of());
        Span life = new Span(reading.madeAt(), reading.span().until());
        boolean mayBeErased = theirs.stream().anyMatch(erasure -> erasure.span().overlaps(life));
        boolean mustBeErased = theirs.stream().anyMatch(erasure -> rulesOut(erasure, reading));
        if (reading.outcome() == Outcome.VALUE) {
            if (mustBeErased) {
                report(Violation.OPENED_AFTER_ERASURE, reading, theirs);
            } else {
                findings.addOpenedValue();
            }
        } else if (reading.outcome() == Outcome.BROKEN || !mayBeErased) {
            report(Violation.VALUE_LOST, reading, theirs);
        } else if (mustBeErased) {
            findings.addLateNull();
        }
    }

    /** Whether it began after the value had committed, and returned before the reading began. */
    private boolean rulesOut(Erasure erasure, Reading reading) {
        return erasure.destroyed()
                && firstSeen.getOrDefault(reading.event(), Long.MAX_VALUE)
                        < erasure.span().from()
                && erasure.span().until() < reading.span().from();
    }

    private void report(Violation violation, Reading reading, List<Erasure> theirs) {
        if (reported.add(List.of(violation, reading.event(), reading.subject()))) {
            findings.add(violation, reading + " with the erasures " + theirs);
        }
    }
}
