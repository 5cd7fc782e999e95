package dev.waybill.internal.deliver.policy;

import static dev.waybill.internal.deliver.policy.AttemptOutcome.Kind.ERROR;
import static dev.waybill.internal.deliver.policy.AttemptOutcome.Kind.PERMANENT;
import static dev.waybill.internal.deliver.policy.AttemptOutcome.Kind.SERVICE_DOWN;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Retry;
import dev.waybill.internal.deliver.policy.AttemptOutcome.Kind;
import dev.waybill.internal.deliver.policy.Decision.Action;
import dev.waybill.internal.deliver.policy.RetryPolicy.OnUnknown;
import dev.waybill.internal.deliver.policy.RetryPolicy.Situation;
import dev.waybill.internal.store.OutageMark;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryPolicyTest {

    /** Times are in seconds. The policy has 4 attempts from 2 s up to 6 s apart, and forgives an outage for 100 s. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # policy  | outcome      | unknown | asked | attempt | event down | all down | others   | action          | delay | mark
            REPEAT    | ERROR        | false   | 0     | 1       | 0          | 0        |          | RETRY           | 2     | NONE
            REPEAT    | ERROR        | true    | 0     | 2       | 0          | 0        |          | RETRY           | 4     | NONE
            REPEAT    | ERROR        | false   | 0     | 3       | 0          | 0        |          | RETRY           | 6     | NONE
            REPEAT    | ERROR        | true    | 0     | 4       | 0          | 0        |          | FAIL            |       | NONE
            REPEAT    | ERROR        | false   | 0     | 1       | 0          | 0        | fail     | RETRY           | 2     | INFERRED
            REPEAT    | ERROR        | false   | 0     | 4       | 0          | 0        | fail     | FAIL            |       | NONE
            REPEAT    | PERMANENT    | false   | 0     | 1       | 0          | 0        |          | FAIL            |       | NONE
            REPEAT    | RETRY_AFTER  | false   | 1     | 3       | 0          | 0        |          | RETRY           | 1     | NONE
            REPEAT    | RETRY_AFTER  | false   | 90    | 1       | 0          | 0        |          | RETRY           | 90    | NONE
            REPEAT    | RETRY_AFTER  | false   | 1     | 4       | 0          | 0        |          | FAIL            |       | NONE
            REPEAT    | SERVICE_DOWN | false   | 0     | 1       | 0          | 0        |          | WAIT_OUT_OUTAGE | 0.2   | REPORTED
            REPEAT    | SERVICE_DOWN | false   | 0     | 4       | 8          | 8        |          | WAIT_OUT_OUTAGE | 4     | REPORTED
            REPEAT    | SERVICE_DOWN | false   | 0     | 1       | 100        | 100      |          | WAIT_OUT_OUTAGE | 10    | REPORTED
            REPEAT    | SERVICE_DOWN | false   | 60    | 1       | 0          | 0        |          | WAIT_OUT_OUTAGE | 60    | REPORTED
            REPEAT    | SERVICE_DOWN | false   | 0     | 1       | 101        | 0        |          | RETRY           | 2     | REPORTED
            REPEAT    | SERVICE_DOWN | false   | 0     | 1       | 0          | 101      |          | RETRY           | 2     | REPORTED
            REPEAT    | SERVICE_DOWN | false   | 0     | 4       | 101        | 101      |          | FAIL            |       | NONE
            REPEAT    | SERVICE_DOWN | false   | 0     | 2       | 1          | 0        | succeed  | RETRY           | 4     | REPORTED_ANEW
            REPEAT    | SERVICE_DOWN | false   | 0     | 4       | 1          | 0        | succeed  | FAIL            |       | NONE
            ASK_FIRST | ERROR        | false   | 0     | 1       | 0          | 0        |          | RETRY           | 2     | NONE
            ASK_FIRST | ERROR        | true    | 0     | 1       | 0          | 0        |          | RETRY           | 30    | NONE
            ASK_FIRST | ERROR        | true    | 0     | 4       | 0          | 0        |          | RETRY           | 30    | NONE
            ASK_FIRST | ERROR        | false   | 0     | 4       | 0          | 0        |          | FAIL            |       | NONE
            ASK_FIRST | ERROR        | true    | 0     | 5       | 0          | 0        |          | FAIL            |       | NONE
            ASK_FIRST | SERVICE_DOWN | true    | 0     | 1       | 0          | 0        |          | WAIT_OUT_OUTAGE | 30    | REPORTED
            FAIL      | ERROR        | false   | 0     | 1       | 0          | 0        |          | RETRY           | 2     | NONE
            FAIL      | ERROR        | true    | 0     | 1       | 0          | 0        |          | OUTCOME_UNKNOWN |       | NONE
            FAIL      | SERVICE_DOWN | true    | 0     | 1       | 0          | 0        |          | OUTCOME_UNKNOWN |       | NONE
            FAIL      | PERMANENT    | true    | 0     | 1       | 0          | 0        |          | FAIL            |       | NONE
            """)
    void decides(
            OnUnknown onUnknown,
            Kind kind,
            boolean unknown,
            int asked,
            int attempt,
            int eventDown,
            int allDown,
            String others,
            Action action,
            Double delay,
            OutageMark mark) {
        Decision decision = policy(onUnknown)
                .decide(
                        new AttemptOutcome(kind, unknown, ofSeconds(asked), "boom"),
                        new Situation(
                                attempt,
                                ofSeconds(eventDown),
                                ofSeconds(allDown),
                                "succeed".equals(others),
                                "fail".equals(others),
                                1));

        assertThat(decision.action()).isEqualTo(action);
        assertThat(decision.delay()).isEqualTo(delay == null ? null : ofMillis(Math.round(delay * 1000)));
        assertThat(decision.mark()).isEqualTo(mark);
        assertThat(decision.error()).endsWith("boom");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # policy  | attempt | unfinished in a row | action
            REPEAT    | 2       | 4                   |
            REPEAT    | 6       | 5                   | FAIL
            ASK_FIRST | 6       | 0                   | RETRY
            ASK_FIRST | 7       | 0                   | FAIL
            ASK_FIRST | 6       | 5                   | FAIL
            FAIL      | 1       | 0                   | OUTCOME_UNKNOWN
            """)
    void decidesAfterATakeover(OnUnknown onUnknown, int attempt, int unfinished, Action action) {
        Decision decision = policy(onUnknown).afterTakeover(attempt, unfinished, "died");

        assertThat(decision == null ? null : decision.action()).isEqualTo(action);
    }

    @Test
    void anInterruptedCallIsLeftItsTimeAndALookupWaitsForItToSettle() {
        assertThat(delayAfterInterrupt(OnUnknown.REPEAT)).isEqualTo(ofSeconds(7));
        assertThat(delayAfterInterrupt(OnUnknown.ASK_FIRST)).isEqualTo(ofSeconds(30));
        assertThat(delayAfterInterrupt(OnUnknown.FAIL)).isNull();
    }

    /** Follows random events through random failures, until they are FAILED or have been tried a hundred times. */
    @Test
    void noHistoryOfFailuresBreaksItsRules() {
        for (int seed = 0; seed < 2000; seed++) {
            Random random = new Random(seed);
            RetryPolicy policy = randomPolicy(random);
            int attempt = 1;
            for (int tries = 0; tries < 100; tries++) {
                AttemptOutcome outcome = randomOutcome(random);
                Situation situation = new Situation(
                        attempt,
                        ofMillis(random.nextInt(120_000)),
                        ofMillis(random.nextInt(120_000)),
                        random.nextInt(4) == 0,
                        random.nextBoolean(),
                        random.nextDouble());
                Decision decision = policy.decide(outcome, situation);

                assertThat(brokenRule(policy, outcome, situation, decision))
                        .as("seed %d: %s, %s, %s, %s", seed, policy, outcome, situation, decision)
                        .isEmpty();
                if (decision.delay() == null) {
                    break;
                }
                attempt += decision.spendsAttempt() ? 1 : 0;
            }
        }
    }

    private static String brokenRule(RetryPolicy policy, AttemptOutcome outcome, Situation now, Decision decision) {
        Duration delay = decision.delay();
        boolean parks = outcome.effectUnknown() && policy.onUnknown() == OnUnknown.FAIL;
        boolean spent = now.attempt() >= policy.retry().attempts();
        if ((delay == null) != (decision.action() == Action.FAIL || decision.action() == Action.OUTCOME_UNKNOWN)) {
            return "an event has a delay unless it is FAILED";
        }
        if (delay == null) {
            return decision.mark() != OutageMark.NONE
                    ? "a FAILED event has no mark"
                    : spent || parks || outcome.kind() == PERMANENT ? "" : "no event fails before its time";
        }
        if (parks || outcome.kind() == PERMANENT) {
            return "what must not be repeated is not";
        }
        if (decision.spendsAttempt() && spent && policy.maySend(now.attempt() + 1, outcome.effectUnknown())) {
            return "nothing is sent past the last attempt";
        }
        if (decision.spendsAttempt() && now.attempt() > policy.retry().attempts()) {
            return "there is one attempt at most for asking";
        }
        if (!decision.spendsAttempt() && (outcome.kind() != SERVICE_DOWN || now.othersGotThrough())) {
            return "only an outage of the whole service is free";
        }
        if (decision.mark() == OutageMark.INFERRED && outcome.kind() == SERVICE_DOWN) {
            return "a reported outage earns no refund";
        }
        Duration settling = outcome.effectUnknown() ? policy.settlingTime() : ZERO;
        Duration least = settling.compareTo(outcome.askedDelay()) > 0 ? settling : outcome.askedDelay();
        Duration longest = decision.spendsAttempt() ? policy.retry().maxDelay() : policy.longestProbePause();
        return delay.equals(least) || (delay.compareTo(least) > 0 && delay.compareTo(longest) <= 0)
                ? ""
                : "a delay is as long as was asked, and otherwise bounded";
    }

    private static RetryPolicy randomPolicy(Random random) {
        Duration first = ofMillis(1 + random.nextInt(5000));
        List<OnUnknown> choices = List.of(OnUnknown.values());
        OnUnknown onUnknown = choices.get(random.nextInt(choices.size()));
        return new RetryPolicy(
                new Retry(1 + random.nextInt(12), first, first.plusMillis(random.nextInt(100_000))),
                random.nextBoolean() ? null : ofMillis(random.nextInt(200_000)),
                ofSeconds(1 + random.nextInt(10)),
                onUnknown,
                onUnknown == OnUnknown.ASK_FIRST ? ofSeconds(1 + random.nextInt(60)) : ZERO);
    }

    private static AttemptOutcome randomOutcome(Random random) {
        Kind[] common = {ERROR, Kind.RETRY_AFTER, SERVICE_DOWN};
        Kind kind = random.nextInt(30) == 0 ? PERMANENT : common[random.nextInt(common.length)];
        Duration asked = kind != ERROR && random.nextBoolean() ? ofMillis(random.nextInt(200_000)) : ZERO;
        return new AttemptOutcome(kind, random.nextInt(4) == 0, asked, "boom");
    }

    private static Duration delayAfterInterrupt(OnUnknown onUnknown) {
        return policy(onUnknown).afterInterrupt(ofSeconds(7), "stopped").delay();
    }

    private static RetryPolicy policy(OnUnknown onUnknown) {
        return new RetryPolicy(
                new Retry(4, ofSeconds(2), ofSeconds(6)),
                ofSeconds(100),
                ofSeconds(10),
                onUnknown,
                onUnknown == OnUnknown.ASK_FIRST ? ofSeconds(30) : ZERO);
    }
}
