package dev.waybill.internal.relay;

import dev.waybill.Event;
import dev.waybill.internal.event.ReceivedEvent;
import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.Page;
import dev.waybill.spi.Receipt;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** One page on its way to the broker. */
public final class Shipment {

    public static final int MAX_PAGE_EVENTS = 1000;
    /** In an outage each try parks what it sent, to reach other keys next. Small pages keep that cheap. */
    private static final int PROBE_EVENTS = 64;
    /** Pauses, stops and other subscriptions wait for about this long. */
    private static final long MAX_BUDGET_NANOS = Duration.ofSeconds(1).toNanos();

    private final Link link;
    private final int lane;
    private final Page page;
    private final Waves waves;
    private final Charges charges;
    /** No wave begins after this, so that each has most of the timeout. One cut short would be sent twice. */
    private final long budget;

    private long took;
    private int sentWaves;
    /** How many events the last wave had, if it met an outage. */
    private int lostToOutage;

    public Shipment(Link link, int lane, Page page) {
        this.link = link;
        this.lane = lane;
        this.page = page;
        this.waves = new Waves(page, link.relay);
        this.charges = new Charges(link);
        this.budget = Math.min(MAX_BUDGET_NANOS, link.relay.timeout().toNanos() / 4);
    }

    public boolean hasUnsent() {
        return waves.hasNext();
    }

    /** The index of the first entry that may go. Only if there is one. */
    public int firstUnsent() {
        return waves.firstReady();
    }

    /** Sends at least one wave, and ends within the relay's timeout. The caller holds the lane. */
    public void send(BooleanSupplier stopping) throws InterruptedException {
        long began = System.nanoTime();
        do {
            sendWave(link.relay.timeout().minusNanos(took));
            took = System.nanoTime() - began;
        } while (waves.hasNext() && lostToOutage == 0 && took < budget && !stopping.getAsBoolean());
    }

    public Progress progress() {
        return waves.progress(charges.setbacks());
    }

    /** The progress if the whole page was parked before it was sent. */
    public Progress progressOnceParked() {
        return waves.progressOfPending(charges.setbacks());
    }

    /** The progress is committed. */
    public void recorded() {
        charges.log();
        waves.eachConfirmed(
                entry -> link.reception.observers().delivered(link.relay.name(), entry.event(), entry.attempts() + 1));
    }

    /** How long the lane should leave the broker alone. One retry that may be at fault itself holds up no other key. */
    public Optional<Duration> pause() {
        return lostToOutage > (page.fromLog() ? 0 : 1)
                ? Optional.of(Outage.pauseAfter(link.outage().lasted()))
                : Optional.empty();
    }

    /**
     * Whether the lane should read on in the log before it retries. What looks like an outage may be a few keys' own
     * trouble, and only another key, somewhere behind their queues, can show that.
     */
    public boolean looksFurther() {
        return sentWaves == 0
                && page.fromLog()
                && page.more()
                && link.outage().problem().isPresent();
    }

    /** How many events the lane should read next, given how many it asked for this time. */
    public int nextPageEvents(int asked) {
        if (lostToOutage > 0) {
            return PROBE_EVENTS;
        }
        if (waves.hasNext()) {
            return waves.confirmed();
        }
        // A distant broker takes about as long over a wide wave as over a narrow one.
        boolean roomForMore = took < (sentWaves == 1 ? link.relay.timeout().toNanos() / 8 : budget / 4);
        return page.entries().size() == asked && roomForMore ? Math.min(MAX_PAGE_EVENTS, 4 * asked) : asked;
    }

    private boolean passesItsSchema(int index) {
        Page.Entry entry = page.entries().get(index);
        Optional<String> problem = link.reception.problem(entry.event());
        if (problem.isPresent()) {
            waves.answered(index, false);
            charges.invalid(entry, problem.get());
        }
        return problem.isEmpty();
    }

    private void sendWave(Duration deadline) throws InterruptedException {
        int[] wave = Arrays.stream(waves.next()).filter(this::passesItsSchema).toArray();
        if (wave.length == 0) {
            return;
        }
        sentWaves++;
        List<Event<byte[]>> events = Arrays.stream(wave)
                .mapToObj(page.entries()::get)
                .map(entry -> ReceivedEvent.raw(entry.event(), entry.attempts() + 1))
                .toList();
        long began = System.nanoTime();
        List<Receipt> receipts = link.send(events, deadline);

        int confirmedBefore = waves.confirmed();
        Throwable outage = null;
        for (int i = 0; i < wave.length; i++) {
            Page.Entry entry = page.entries().get(wave[i]);
            Receipt receipt = receipts.get(i);
            waves.answered(wave[i], receipt instanceof Receipt.Confirmed);
            if (receipt instanceof Receipt.Refused refused) {
                charges.refused(entry, refused);
            } else if (receipt instanceof Receipt.Unconfirmed lost && charges.unconfirmed(entry, lost.cause())) {
                outage = lost.cause();
            }
        }
        if (waves.confirmed() > confirmedBefore) {
            link.outage().confirmed(began);
        } else if (outage != null) {
            link.outage().met(lane, outage);
            lostToOutage = wave.length;
        }
    }
}
