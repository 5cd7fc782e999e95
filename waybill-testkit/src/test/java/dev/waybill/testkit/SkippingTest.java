package dev.waybill.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Event;
import dev.waybill.ExternalListener;
import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.NewEvent;
import dev.waybill.NoEffect;
import dev.waybill.Retry;
import dev.waybill.RetryAfter;
import dev.waybill.ServiceDown;
import dev.waybill.ServiceGone;
import dev.waybill.Trace;
import dev.waybill.spi.Receipt;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class SkippingTest extends OnEachDatabase {

    private static final Duration MILLI = Duration.ofMillis(1);

    @Test
    void noRetryRunsWithoutASkipHoweverShortItsDelay() {
        start(builder()
                .retry(Retry.attempts(3).withDelays(MILLI, MILLI))
                .listener("books", Placed.class, (event, tx) -> refuse("books", event))
                .externalListener("mail", Placed.class, event -> refuse("mail", event))
                .relay(relay(event -> {
                    calls.add("broker" + event.attempt());
                    return new Receipt.Refused(new IOException("No."), false);
                })));
        publish(new Placed("A", 1));

        kit.allowFailures().deliver();
        kit.deliver();
        assertThat(calls).containsExactly("books1", "mail1", "broker1");

        kit.skipToRetries();
        assertThat(calls).hasSize(6).endsWith("books2", "mail2", "broker2");
    }

    @Test
    void aLongSkipSpendsEveryAttemptAndALaterFailureFailsTheTest() {
        start(builder().listener("books", Placed.class, (event, tx) -> refuse("books", event)));
        publish(NewEvent.of(new Placed("A", 1)).scheduledAfter(Duration.ofDays(2)));
        kit.skipAhead(Duration.ofDays(1));
        assertThatThrownBy(() -> kit.skipAhead(Duration.ofDays(2))).hasMessageContaining("books (failed attempt 1,");

        kit.allowFailures().skipAhead(Duration.ofHours(9));

        assertThat(calls).hasSize(20);
        assertThat(kit.assertFailed("books").attempts()).isEqualTo(20);
        assertThatThrownBy(kit::skipToRetries)
                .hasMessageContainingAll("no retry to skip to", "FAILED after attempt 20");
    }

    @Test
    void byDefaultListenersAreRetriedForHoursAndExternalOnesForDays() {
        start(builder()
                .listener("books", Placed.class, (event, tx) -> refuse("books", event))
                .externalListener("mail", Placed.class, event -> refuse("mail", event)));
        publish(new Placed("A", 1));

        kit.allowFailures().skipAhead(Duration.ofHours(4));
        assertThat(kit.waybill().operations().failed(Failures.all())).isEmpty();
        assertThat(kit.waybill().operations().status().health().problems())
                .hasSize(2)
                .allMatch(problem -> problem.contains("keeps failing"));

        kit.skipAhead(Duration.ofHours(44));
        assertThat(kit.waybill().operations().failed(Failures.all()))
                .extracting(FailedEvent::subscription)
                .containsExactly("books");
    }

    @Test
    void parkingRetriesOnlyWhatSurelyHadNoEffect() {
        start(builder()
                .listener(ExternalListener.named("payout").parkWhenUnsure().on(Placed.class, event -> {
                    calls.add("payout" + event.attempt());
                    throw event.attempt() == 1 ? new NoEffect("Declined.") : new IllegalStateException("Timed out.");
                })));
        publish(new Placed("A", 1));

        kit.allowFailures().skipAhead(Duration.ofDays(1));

        assertThat(calls).containsExactly("payout1", "payout2");
        assertThat(kit.assertFailed("payout").error()).startsWith("The outcome is unknown");
    }

    @Test
    void scheduledEventsAndRetriesFallDueInOrderAndLeadToOthers() {
        start(builder()
                .listener("dunning", Noted.class, (event, tx) -> {
                    apply(tx, event.payload().text());
                    tx.publish(
                            NewEvent.of(new Noted(event.payload().text() + "!")).scheduledAfter(Duration.ofDays(10)));
                })
                .externalListener("mail", Placed.class, event -> {
                    calls.add("mail");
                    if (event.attempt() == 1) {
                        throw new RetryAfter(Duration.ofDays(15), "Later.");
                    }
                }));
        publish(NewEvent.of(new Noted("pay")).scheduledAfter(Duration.ofDays(10)), new Placed("A", 1));

        kit.allowFailures().skipAhead(Duration.ofDays(9));
        assertThat(calls).containsExactly("mail");
        kit.skipAhead(Duration.ofDays(11));
        assertThat(calls).containsExactly("mail", "pay", "mail", "pay!");

        assertThat(kit.scheduled(Noted.class)).extracting(Event::payload).containsExactly(new Noted("pay!!"));
        kit.skipToScheduled();
        assertThat(effects()).containsExactly("pay", "pay!", "pay!!");
    }

    @Test
    void anOutageSpendsNoAttemptAndOnlyWhatItMadeTooOldExpires() {
        AtomicBoolean down = new AtomicBoolean();
        start(builder()
                .retry(Retry.attempts(1))
                .listener(ExternalListener.named("mail")
                        .expireAfter(Duration.ofDays(3))
                        .on(Noted.class, event -> {
                            if (down.get()) {
                                throw new ServiceDown("No mail today.");
                            }
                            calls.add(event.payload().text());
                        })));
        publish(new Noted("before"));
        kit.allowFailures().deliver();

        down.set(true);
        publish(new Noted("old"));
        kit.skipAhead(Duration.ofDays(2));
        assertThatThrownBy(kit::assertNothingFailed).hasMessageContaining("mail (service down, retry in ");
        publish(new Noted("young"));
        kit.skipAhead(Duration.ofDays(2));
        down.set(false);
        kit.skipToRetries();

        assertThat(calls).containsExactly("before", "young");
        String old = kit.assertPublished(new Noted("old")).id();
        assertThat(kit.waybill().operations().trace(old).events().get(0).fates())
                .extracting(Trace.Fate::state)
                .containsExactly(Trace.State.EXPIRED);
    }

    @Test
    void aBrokersOutageSpendsAttemptsOnlyPastItsLimit() {
        start(builder()
                .retry(Retry.attempts(1))
                .relay(relay(event -> new Receipt.Unconfirmed(new IOException("Silent.")))
                        .maxOutage(Duration.ofHours(1))));
        publish(new Placed("A", 1));

        kit.allowFailures().skipAhead(Duration.ofMinutes(50));
        assertThatThrownBy(() -> kit.assertFailed("broker")).hasMessageContainingAll("found none", "service down");
        kit.skipAhead(Duration.ofMinutes(11));

        assertThat(kit.assertFailed("broker").error()).contains("longer than maxOutage");
    }

    @Test
    void aPausedSubscriptionGetsNothingUntilItIsResumed() {
        start(builder().externalListener("hook", Noted.class, event -> {
            calls.add(event.payload().text() + event.attempt());
            if (event.payload().text().equals("gone")) {
                throw new ServiceGone("410");
            } else if (event.attempt() == 1) {
                throw new IllegalStateException("Not yet.");
            }
        }));
        publish(new Noted("slow"), new Noted("gone"));

        kit.allowFailures().skipAhead(Duration.ofDays(1));
        assertThat(calls).containsExactly("slow1", "gone1");
        kit.waybill().operations().resume("hook");
        kit.skipToRetries();

        assertThat(calls).containsExactly("slow1", "gone1", "slow2");
    }

    private void refuse(String who, Event<?> event) {
        calls.add(who + event.attempt());
        throw new IllegalStateException("No.");
    }
}
