package dev.waybill.micrometer;

import dev.waybill.Event;
import dev.waybill.spi.Observer;
import java.util.List;
import java.util.Map;

/**
 * Takes a value from the publisher's thread to the listener's, in a header.
 *
 * @param beforeTransaction whether it may choose the connection or the session, as a tenant does
 */
record Carried(String header, Slot slot, boolean beforeTransaction) implements Observer {

    Carried {
        // Now, or it would fail each publish.
        if (!header.matches("[A-Za-z0-9._-]{1,255}")) {
            throw new IllegalArgumentException("\"" + header + "\" cannot be carried, as no header can have that name."
                    + " Use 1 to 255 ASCII letters, digits, dots, dashes or underscores.");
        }
    }

    @Override
    public Map<String, String> headers(String type) {
        String value = slot.get().get();
        return value == null ? Map.of() : Map.of(header, value);
    }

    @Override
    public List<String> contextHeaders() {
        return beforeTransaction ? List.of(header) : List.of();
    }

    @Override
    public Scope entering(Event<byte[]> event) {
        return slot.hold(Headers.find(event, header));
    }

    @Override
    public Scope calling(String subscription, List<Event<byte[]>> events) {
        return beforeTransaction ? () -> {} : slot.holdShared(events, event -> Headers.find(event, header));
    }
}
