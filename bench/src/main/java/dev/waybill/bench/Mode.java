package dev.waybill.bench;

import dev.waybill.Event;
import dev.waybill.Listener;
import java.util.concurrent.CountDownLatch;

/** The ways to write the listener. */
enum Mode {
    DEFAULT,
    GROUPED,
    BATCH;

    /** The latch only says when to start asking the database, which would otherwise cost CPU during the run. */
    Listener listener(Dialect dialect, CountDownLatch seen) {
        Listener journal = Listener.named("journal");
        if (this == BATCH) {
            return journal.onBatch(Payment.class, (events, tx) -> {
                dialect.postAll(
                        tx.connection(), events.stream().map(Event::payload).toList());
                events.forEach(event -> seen.countDown());
            });
        }
        journal.on(Payment.class, (event, tx) -> {
            event.payload().post(tx.connection());
            seen.countDown();
        });
        return this == GROUPED ? journal.grouped() : journal;
    }
}
