package dev.waybill.internal.deliver.relay;

import dev.waybill.Event;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.deliver.endpoints.FanOut;
import dev.waybill.internal.deliver.policy.AttemptOutcome;
import dev.waybill.internal.deliver.policy.AttemptOutcome.Kind;
import dev.waybill.internal.deliver.policy.Decision;
import dev.waybill.internal.deliver.policy.Failures;
import dev.waybill.internal.deliver.policy.OutageTracker;
import dev.waybill.internal.event.ReceivedEvent;
import dev.waybill.internal.sealing.Disclosure;
import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.LaneStore.Setback;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subscription.RelaySubscription;
import dev.waybill.spi.Receipt;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One page on its way to the broker. */
public final class Shipment {

    public static final int MAX_PAGE_EVENTS = 1000;

    private static final Logger log = LoggerFactory.getLogger(Shipment.class);
    /** In an outage each try parks what it sent, to reach other keys next. Small pages keep that cheap. */
    private static final int PROBE_EVENTS = 64;
    /** Pauses, stops and other subscriptions wait for about this long. */
    private static final long MAX_BUDGET_NANOS = Duration.ofSeconds(1).toNanos();

    /** An entry that was not confirmed, and what becomes of it. */
    private record Unconfirmed(Page.Entry entry, Decision decision) {

        Setback setback() {
            int attempts = entry.attempts() + (decision.spendsAttempt() ? 1 : 0);
            return new Setback(entry.position(), attempts, decision.delay(), decision.mark(), decision.error());
        }
    }

    private final Link link;
    private final OutageTracker outages;
    private final int lane;
    private final Page page;
    private final Waves waves;
    private final Failures failures;
    /** Taken before anything is sent: only a broker that worked between an event's two tries speaks against it. */
    private final @Nullable Duration sinceConfirmed;

    private final List<Unconfirmed> unconfirmed = new ArrayList<>();
    /** No wave begins after this, so that each has most of the timeout. One cut short would be sent twice. */
    private final long budget;

    private long took;
    private int sentWaves;
    /** How many events the last wave had, if it met an outage. */
    private int lostToOutage;
    /** Not zero if the last wave met refusals, as nearly all events do. */
    private Duration pauseForRefusals = Duration.ZERO;

    public Shipment(Link link, Failures failures, int lane, Page page) {
        this.failures = failures;
        this.outages = failures.outages();
        this.link = link;
        this.lane = lane;
        this.page = page;
        this.waves = new Waves(page, link.relay);
        long confirmed = outages.lastSuccessBegan();
        this.sinceConfirmed = confirmed == Long.MIN_VALUE || outages.isReportedDown()
                ? null
                : Duration.ofNanos(outages.now() - confirmed);
        this.budget = Math.min(MAX_BUDGET_NANOS, link.relay.timeout().toNanos() / 4);
    }

    public Page page() {
        return page;
    }

    /** Whether the lane has more to do at once. */
    public boolean leavesWork() {
        return waves.hasNext() || !page.fromLog() || page.more() || page.endsAtOversized();
    }

    /** Sends at least one wave, and ends within the relay's timeout. The caller holds the lane. */
    public void send(BooleanSupplier stopping) throws InterruptedException {
        long began = System.nanoTime();
        do {
            sendWave(link.relay.timeout().minusNanos(took));
            took = System.nanoTime() - began;
        } while (waves.hasNext() && !metOutage() && took < budget && !stopping.getAsBoolean());
    }

    /** In place of sending, writes deliveries for endpoints in the lane's transaction. Returns whether there are any. */
    public boolean fanOut(FanOut deliveries) throws SQLException {
        long began = System.nanoTime();
        while (waves.hasNext() && !deliveries.isFull()) {
            int index = waves.nextOne();
            if (maySend(index)) {
                deliveries.add(page.entries().get(index).event());
                waves.answered(index, true);
                outages.succeeded(outages.now());
            }
        }
        boolean any = deliveries.write();
        took = System.nanoTime() - began;
        return any;
    }

    public Progress progress() {
        return waves.progress(setbacks());
    }

    /** The progress if the whole page was parked before it was sent. */
    public Progress progressOnceParked() {
        return waves.progressOfPending(setbacks());
    }

    /** The progress is committed. */
    public void recorded() {
        unconfirmed.forEach(
                each -> failures.report(each.entry().event(), each.entry().attempts() + 1, each.decision()));
        waves.eachConfirmed(
                entry -> link.pipeline.observers().delivered(link.relay.name(), entry.event(), entry.attempts() + 1));
    }

    /** How long the lane should leave the broker alone. One retry that may be at fault itself holds up no other key. */
    public Optional<Duration> pause() {
        return lostToOutage > (page.fromLog() ? 0 : 1)
                ? Optional.of(failures.policy().probePause(outages.reportedFor()))
                : Optional.of(pauseForRefusals).filter(pause -> !pause.isZero());
    }

    /**
     * Whether the lane should read on in the log before it retries. What looks like an outage may be a few keys' own
     * trouble, and only another key, somewhere behind their queues, can show that.
     */
    public boolean looksFurther() {
        return sentWaves == 0 && page.fromLog() && page.more() && outages.isReportedDown();
    }

    /** How many events the lane should read next, given how many it asked for this time. */
    public int nextPageEvents(int asked) {
        if (metOutage()) {
            return PROBE_EVENTS;
        }
        if (waves.hasNext()) {
            return waves.confirmed();
        }
        // A distant broker takes about as long over a wide wave as over a narrow one.
        boolean roomForMore = took < (sentWaves == 1 ? link.relay.timeout().toNanos() / 8 : budget / 4);
        return page.entries().size() == asked && roomForMore ? Math.min(MAX_PAGE_EVENTS, 4 * asked) : asked;
    }

    private List<Setback> setbacks() {
        return unconfirmed.stream().map(Unconfirmed::setback).toList();
    }

    private void failed(Page.Entry entry, long began, boolean othersGotThrough, Kind kind, String error) {
        AttemptOutcome outcome = AttemptOutcome.of(kind, ErrorText.cut(error));
        Failures.Failure failure = new Failures.Failure(
                lane, entry.event(), entry.attempts() + 1, began, entry.outage(), othersGotThrough, outcome);
        unconfirmed.add(new Unconfirmed(entry, failures.decide(failure)));
    }

    private boolean metOutage() {
        return lostToOutage > 0 || !pauseForRefusals.isZero();
    }

    private boolean maySend(int index) {
        Page.Entry entry = page.entries().get(index);
        Optional<String> problem = link.pipeline
                .tenancy()
                .astray(entry.event())
                .or(() -> link.pipeline
                        .problem(entry.event())
                        .map(why -> why + " Mend the schema and retry, or skip it."))
                .or(() -> undecided(entry.event()));
        if (problem.isPresent()) {
            waves.answered(index, false);
            failed(entry, outages.now(), false, Kind.PERMANENT, problem.get());
        }
        return problem.isEmpty();
    }

    private Optional<String> undecided(StoredEvent event) {
        return link.relay.isUndecidedOnSealedFields()
                        && new Disclosure(link.pipeline.protection(), event).hasSensitiveValues()
                ? Optional.of("This event has sensitive fields. " + RelaySubscription.DECIDE_ON_SEALED_FIELDS)
                : Optional.empty();
    }

    private void sendWave(Duration deadline) throws InterruptedException {
        int[] wave = Arrays.stream(waves.next()).filter(this::maySend).toArray();
        if (wave.length == 0) {
            return;
        }
        sentWaves++;
        List<Event<byte[]>> events = Arrays.stream(wave)
                .mapToObj(page.entries()::get)
                .map(entry -> ReceivedEvent.raw(link.pipeline.tenancy().shown(entry.event()), entry.attempts() + 1))
                .toList();
        long began = outages.now();
        List<Receipt> receipts = link.send(events, deadline);

        int confirmedBefore = waves.confirmed();
        boolean anyRefused = false;
        Throwable outage = null;
        for (int i = 0; i < wave.length; i++) {
            Page.Entry entry = page.entries().get(wave[i]);
            Receipt receipt = receipts.get(i);
            waves.answered(wave[i], receipt instanceof Receipt.Confirmed);
            if (receipt instanceof Receipt.Confirmed) {
                outages.succeeded(began);
            } else if (receipt instanceof Receipt.Refused refused) {
                failed(
                        entry,
                        began,
                        false,
                        refused.permanent() ? Kind.PERMANENT : Kind.ERROR,
                        ErrorText.of(refused.cause()));
                anyRefused = true;
            } else if (receipt instanceof Receipt.Unconfirmed lost) {
                boolean own = entry.outage() != null
                        && sinceConfirmed != null
                        && sinceConfirmed.compareTo(entry.outage()) < 0;
                String error = own
                        ? "Not confirmed, while other events were. " + ErrorText.of(lost.cause())
                        : ErrorText.brief(lost.cause());
                failed(entry, began, own, Kind.SERVICE_DOWN, error);
                outage = own ? outage : lost.cause();
            }
        }
        pauseForRefusals = anyRefused ? outages.pause() : Duration.ZERO;
        if (outage != null && waves.confirmed() == confirmedBefore) {
            String problem = "The relay " + link.relay.name() + " gets no confirmation from its destination: "
                    + ErrorText.brief(outage);
            if (outages.reportedDown(lane, page.entries().get(wave[0]).event().position(), began, problem)) {
                log.warn("{} (Waybill keeps trying)", problem);
            }
            lostToOutage = wave.length;
        }
    }
}
