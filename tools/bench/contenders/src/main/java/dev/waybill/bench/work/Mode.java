package dev.waybill.bench.work;

import dev.waybill.Event;
import dev.waybill.Listener;

/** The ways to write Waybill's listener. */
public enum Mode {
    DEFAULT,
    GROUPED,
    BATCH;

    public Listener listener(int number, Journal journal) {
        Listener listener = Listener.named("journal-" + number);
        if (this == BATCH) {
            return listener.onBatch(
                    Payment.class,
                    (events, tx) -> journal.postAll(
                            tx.connection(),
                            number,
                            events.stream().map(Event::payload).toList()));
        }
        listener.on(Payment.class, (event, tx) -> journal.post(tx.connection(), number, event.payload()));
        return this == GROUPED ? listener.grouped() : listener;
    }
}
