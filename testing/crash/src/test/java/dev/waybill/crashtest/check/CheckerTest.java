package dev.waybill.crashtest.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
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

    private Findings check() {
        return Checker.check(records());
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
