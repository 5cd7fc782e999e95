package dev.waybill.crashtest.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.crashtest.check.Privacy.Outcome;
import dev.waybill.crashtest.check.Privacy.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckerTest {

    private static final List<Records.Published> TWO_ON_A_KEY = List.of(
            new Records.Published("1", "k", 5, List.of("books", "mail"), 100),
            new Records.Published("2", "k", 7, List.of("books", "mail"), 2000));

    private static final Records.Published THIRD = new Records.Published("3", "k", 9, List.of("books", "mail"), 1400);

    private final List<Records.Published> published = new ArrayList<>(TWO_ON_A_KEY);
    private final List<Records.Effect> applied = new ArrayList<>(List.of(entry("1", 5, 110), entry("2", 7, 2400)));
    private final List<Records.Effect> calls =
            new ArrayList<>(List.of(call("1", 5, 1300, "a"), call("2", 7, 2010, "b")));
    private final Map<String, Long> balances = new HashMap<>(Map.of("k", 12L, "clearing1", -5L, "clearing2", -7L));
    private final Set<String> remote = new HashSet<>();
    private final List<String> acknowledged = new ArrayList<>(List.of("1", "2"));
    private final List<Records.Published> lostInFailover = new ArrayList<>();
    private final List<Privacy.Reading> readings = new ArrayList<>();
    private final List<Privacy.Erasure> erasures = new ArrayList<>();
    private final List<Span> failovers = new ArrayList<>();

    @Test
    void theOutsideWorldMayHaveSeenWhatAFailoverLost() {
        lostInFailover.add(THIRD);
        acknowledged.add("3");
        calls.add(1, call("3", 9, 1500, "c"));
        applyThird();
        remote.add("books");

        assertThat(check().violations()).isEmpty();
        assertThat(check().excused()).isEqualTo(2);
        assertThat(check().delivered()).isEqualTo(Map.of("books", 2L, "mail", 2L));
    }

    @Test
    void theDatabaseThatLostAnEventMustNotHoldItsEffect() {
        lostInFailover.add(THIRD);
        applyThird();

        assertThat(check().violations()).containsExactlyInAnyOrder(Violation.PHANTOM, Violation.UNBALANCED);
    }

    @Test
    void aFailoverExcusesNothingElse() {
        lostInFailover.add(THIRD);
        calls.add(call("4", 9, 1500, "d"));
        calls.add(call("3", 8, 1500, "c"));
        remote.add("books");
        applyThird();
        applyThird();

        assertThat(check().count(Violation.PHANTOM)).isEqualTo(2);
        assertThat(check().count(Violation.DUPLICATED)).isEqualTo(1);
    }

    @Test
    void anAcknowledgedEventMustNotVanish() {
        acknowledged.add("3");

        assertThat(check().violations()).containsExactly(Violation.VANISHED);
    }

    @Test
    void anOutsideCallMayComeAgainAndLateUnderItsKey() {
        calls.add(call("1", 5, 3000, "a"));

        assertThat(check().violations()).isEmpty();
        assertThat(check().repeatedCalls()).isEqualTo(1);
        assertThat(check().delivered()).isEqualTo(Map.of("books", 2L, "mail", 2L));
    }

    @Test
    void anOutsideCallUnderAnotherKeyIsADuplicate() {
        calls.add(call("1", 5, 3000, "c"));

        assertThat(check().violations()).containsExactly(Violation.DUPLICATED);
    }

    @Test
    void anEventThatRolledBackOrChangedOrIsNotOwedIsAPhantom() {
        calls.add(call("3", 5, 3000, "c"));
        calls.add(call("1", 6, 3000, "a"));
        calls.add(new Records.Effect("mail", "1", "other", 5, 3000, "a"));
        calls.add(new Records.Effect("stranger", "1", "k", 5, 3000, "a"));

        assertThat(check().count(Violation.PHANTOM)).isEqualTo(4);
    }

    @Test
    void firstCallsMustKeepTheKeysOrder() {
        Collections.reverse(calls);

        assertThat(check().violations()).containsExactly(Violation.OUT_OF_ORDER);
    }

    @Test
    void tenantsShareIdsAndKeysAndEachHasItsOwnOrder() {
        publishForTenants();
        calls.add(0, call("b/", "1", 30, "e"));
        calls.addAll(List.of(call("a/", "1", 10, "c"), call("a/", "2", 20, "d")));
        assertThat(check().violations()).isEmpty();

        Collections.swap(calls, 3, 4);
        assertThat(check().violations()).containsExactly(Violation.OUT_OF_ORDER);
    }

    /** A tenant with the same id, one without it, none, and a thread and a connection that disagree. */
    @ParameterizedTest
    @ValueSource(strings = {"b/", "c/", "", "a+b/"})
    void anEffectUnderTheWrongTenantIsMissingUnderItsOwn(String tenant) {
        publishForTenants();
        calls.addAll(List.of(call(tenant, "1", 10, "c"), call("a/", "2", 20, "d"), call("b/", "1", 30, "e")));

        assertThat(check().violations()).containsExactlyInAnyOrder(Violation.WRONG_TENANT, Violation.LOST);
        assertThat(check().count(Violation.LOST)).isEqualTo(1);
    }

    @Test
    void aCallUnderAnotherTenantsIdempotencyKeyIsLost() {
        publishForTenants();
        calls.addAll(List.of(call("a/", "1", 10, "c"), call("a/", "2", 20, "d"), call("b/", "1", 30, "c")));

        assertThat(check().violations()).containsExactly(Violation.LOST);
    }

    @Test
    void aConsumerThatGotNothingHasLostEverything() {
        calls.clear();

        assertThat(check().count(Violation.LOST)).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"k", "clearing2", "unknown"})
    void eachAccountMustBeRight(String account) {
        balances.merge(account, 1L, Long::sum);

        assertThat(check().violations()).containsExactly(Violation.UNBALANCED);
    }

    @Test
    void aWaitRunsFromTheFaultOrThePublishingToTheFirstDelivery() {
        calls.add(call("1", 5, 4000, "a"));

        assertThat(Waits.longest(records(), 1000, 5000, "none")).isEqualTo(Map.of("books", 400L, "mail", 300L));
        assertThat(Waits.longest(records(), 1000, 1500, "none")).isEqualTo(Map.of("mail", 300L));
        assertThat(Waits.longest(records(), 1000, 5000, "k")).isEmpty();
    }

    /** The erasure of a/ann runs from 100 to 200. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            # case,                      subject, made, seen, from, until, outcome, violation
            opened late,                 a/ann,   10,   20,   201,  202,   VALUE,   OPENED_AFTER_ERASURE
            opened and then frozen,      a/ann,   10,   20,   199,  900,   VALUE,
            committed during it,         a/ann,   10,   101,  201,  202,   VALUE,
            published after it,          a/ann,   201,  210,  300,  301,   VALUE,
            erased,                      a/ann,   10,   20,   201,  202,   NULL,
            frozen before opening,       a/ann,   10,   20,   30,   101,   NULL,
            sealed during it,            a/ann,   199,  900,  900,  901,   NULL,
            null too early,              a/ann,   10,   20,   98,   99,    NULL,    VALUE_LOST
            null though published later, a/ann,   201,  210,  300,  301,   NULL,    VALUE_LOST
            somebody else,               a/bob,   10,   20,   201,  202,   NULL,    VALUE_LOST
            a namesake,                  b/ann,   10,   20,   201,  202,   NULL,    VALUE_LOST
            refused,                     a/ann,   10,   20,   201,  202,   BROKEN,  VALUE_LOST
            """)
    void anErasureTakesOnePersonsEarlierValuesAndNoOthers(
            String name,
            String subject,
            long made,
            long seen,
            long from,
            long until,
            Outcome outcome,
            Violation found) {
        erasures.add(new Privacy.Erasure("a/ann", new Span(100, 200), true));
        readings.add(new Privacy.Reading("archive", "1", subject, made, new Span(made, seen), Outcome.SEALED));
        readings.add(new Privacy.Reading("node", "1", subject, made, new Span(from, until), outcome));

        assertThat(check().violations()).isEqualTo(found == null ? Set.of() : Set.of(found));
        assertThat(check().lateNulls()).isEqualTo(name.equals("erased") ? 1 : 0);
    }

    @ParameterizedTest
    @CsvSource({"false, 0, 99, 0", "true, 150, 160, 0", "true, 0, 99, 1", "true, 201, 250, 1"})
    void onlyAnErasureThatDestroyedTheKeysAndMetNoFailoverIsAPromise(
            boolean destroyed, long failoverFrom, long failoverUntil, long promises) {
        erasures.add(new Privacy.Erasure("ann", new Span(100, 200), destroyed));
        failovers.add(new Span(failoverFrom, failoverUntil));
        read("1", 20, Outcome.VALUE);
        read("1", 300, Outcome.NULL);
        read("1", 400, Outcome.VALUE);
        read("1", 500, Outcome.VALUE);

        assertThat(check().erasures()).isEqualTo(promises);
        assertThat(check().count(Violation.OPENED_AFTER_ERASURE)).isEqualTo(promises);
        assertThat(check().count(Violation.VALUE_LOST)).isZero();
    }

    @Test
    void aFailoverMayLoseTheKeyOnlyOfAnEventThatItLost() {
        lostInFailover.add(THIRD);
        read("3", 300, Outcome.BROKEN);
        assertThat(check().violations()).isEmpty();

        read("2", 300, Outcome.BROKEN);
        assertThat(check().violations()).containsExactly(Violation.VALUE_LOST);
    }

    private void read(String event, long at, Outcome outcome) {
        readings.add(new Privacy.Reading("node", event, "ann", 10, new Span(at, at + 1), outcome));
    }

    private Findings check() {
        return Checker.check(records(), new Privacy(readings, erasures, failovers));
    }

    private Records records() {
        return new Records(published, applied, calls, Map.of("books", balances), remote, acknowledged, lostInFailover);
    }

    private void publishForTenants() {
        published.add(new Records.Published("a/1", "a/k", 10, List.of("mail"), 0));
        published.add(new Records.Published("a/2", "a/k", 20, List.of("mail"), 0));
        published.add(new Records.Published("b/1", "b/k", 30, List.of("mail"), 0));
    }

    private void applyThird() {
        applied.add(entry("3", 9, 1500));
        balances.merge("k", 9L, Long::sum);
        balances.merge("clearing1", -9L, Long::sum);
    }

    private static Records.Effect entry(String id, long amount, long at) {
        return new Records.Effect("books", id, "k", amount, at, "");
    }

    private static Records.Effect call(String tenant, String id, long amount, String token) {
        return new Records.Effect("mail", tenant + id, tenant + "k", amount, 0, token);
    }

    private static Records.Effect call(String id, long amount, long at, String token) {
        return new Records.Effect("mail", id, "k", amount, at, token);
    }
}
