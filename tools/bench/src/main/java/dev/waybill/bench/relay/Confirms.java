package dev.waybill.bench.relay;

import dev.waybill.Event;
import dev.waybill.Relay;
import dev.waybill.Waybill;
import dev.waybill.bench.work.Payment;
import dev.waybill.cli.CommandFailure;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Receipt;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjLongConsumer;

/** Stands between a relay and its destination, and notes when the confirms for each batch are in. */
final class Confirms implements Destination {

    private final Destination destination;
    private final CountDownLatch left;
    private final ObjLongConsumer<Event<byte[]>> confirmed;
    private final AtomicLong last = new AtomicLong(Long.MIN_VALUE);

    /** @param confirmed gets each event with the {@link System#nanoTime} of its confirm */
    Confirms(Destination destination, int events, ObjLongConsumer<Event<byte[]>> confirmed) {
        this.destination = destination;
        this.left = new CountDownLatch(events);
        this.confirmed = confirmed;
    }

    /** With Waybill's defaults. */
    static Relay relay(Destination destination) {
        return Relay.named("broker").types(Payment.TYPE).to(destination);
    }

    /** Waits for all of them, and returns the time of the last. */
    long await(Waybill node) throws InterruptedException {
        long before = left.getCount();
        while (!left.await(1, TimeUnit.MINUTES)) {
            if (left.getCount() == before) {
                throw CommandFailure.failed("The broker confirmed nothing for a minute, with " + before
                        + " events to go. " + String.join(" ", node.health().problems()));
            }
            before = left.getCount();
        }
        return last.get();
    }

    @Override
    public List<Receipt> send(List<Event<byte[]>> events, Duration deadline) {
        List<Receipt> receipts = destination.send(events, deadline);
        long now = System.nanoTime();
        last.accumulateAndGet(now, Math::max);
        for (int i = 0; i < receipts.size(); i++) {
            if (receipts.get(i) instanceof Receipt.Confirmed) {
                confirmed.accept(events.get(i), now);
                left.countDown();
            }
        }
        return receipts;
    }

    @Override
    public void check() throws Exception {
        destination.check();
    }

    @Override
    public void close() {
        destination.close();
    }
}
