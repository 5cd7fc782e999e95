package dev.waybill.schema;

import dev.waybill.Event;
import dev.waybill.Relay;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Receipt;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A destination that keeps what it is sent. */
final class Collector implements Destination {

    final List<Event<byte[]>> events = new CopyOnWriteArrayList<>();

    Relay relay() {
        return Relay.named("relay").types("*").includeIncoming().to(this);
    }

    @Override
    public List<Receipt> send(List<Event<byte[]>> batch, Duration deadline) {
        events.addAll(batch);
        return Collections.nCopies(batch.size(), Receipt.CONFIRMED);
    }

    @Override
    public void check() {}

    @Override
    public void close() {}
}
