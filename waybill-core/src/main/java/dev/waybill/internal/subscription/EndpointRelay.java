package dev.waybill.internal.subscription;

import dev.waybill.Event;
import dev.waybill.spi.Destination;
import dev.waybill.spi.EndpointTransport;
import dev.waybill.spi.Receipt;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Where a relay to endpoints goes. An event is confirmed at once, since its deliveries commit with the lane's cursor. */
public record EndpointRelay(EndpointTransport transport) implements Destination {

    @Override
    public List<Receipt> send(List<Event<byte[]>> events, Duration deadline) {
        return Collections.nCopies(events.size(), Receipt.CONFIRMED);
    }

    @Override
    public void check() {}

    @Override
    public void close() {
        transport.close();
    }
}
