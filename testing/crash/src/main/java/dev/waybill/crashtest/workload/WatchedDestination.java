package dev.waybill.crashtest.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Event;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Receipt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A real broker, which now and then refuses an event or has its confirmations lost. */
record WatchedDestination(Destination broker, Stage stage, Mishaps mishaps) implements Destination {

    /** No name has anything in its place but a subject's envelope, or the mark of an erasure. */
    private static final String ENVELOPED =
            "(?!.*\"name\":(?!\"\\$(sealed:2:|erased\")))\\{\"amount\":\"\\$sealed:[^\"]+\"(,\"owner\":.+)?}";

    @Override
    public List<Receipt> send(List<Event<byte[]>> events, Duration deadline) {
        for (Event<byte[]> event : events) {
            if (Route.isSealed(event.type())) {
                stage.did(new String(event.payload(), UTF_8).matches(ENVELOPED) ? "sentSealed" : Amounts.LEAK);
            }
        }
        boolean refuseFirst = events.size() > 1 && mishaps.happens(100, "refusedByBroker");
        List<Receipt> receipts =
                new ArrayList<>(broker.send(events.subList(refuseFirst ? 1 : 0, events.size()), deadline));
        if (receipts.contains(Receipt.CONFIRMED)) {
            stage.pass(Window.AFTER_CONFIRM);
        }
        if (mishaps.happens(300, "lostConfirmations")) {
            throw new IllegalStateException("A planned loss of the broker's answer.");
        }
        if (refuseFirst) {
            receipts.add(0, new Receipt.Refused(new IllegalStateException("A planned refusal."), false));
        }
        return receipts;
    }

    @Override
    public void check() throws Exception {
        broker.check();
    }

    @Override
    public void close() {
        broker.close();
    }
}
