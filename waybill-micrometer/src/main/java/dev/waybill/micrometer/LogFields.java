package dev.waybill.micrometer;

import dev.waybill.Event;
import dev.waybill.spi.Observer;
import java.util.List;

/** Says in the MDC what a listener is working on. Keys and headers stay out, as they can be personal data. */
final class LogFields implements Observer {

    private static final Slot SUBSCRIPTION = Slot.inMdc("waybill.subscription");
    private static final Slot ID = Slot.inMdc("waybill.event.id");
    private static final Slot TYPE = Slot.inMdc("waybill.event.type");
    private static final Slot TENANT = Slot.inMdc("waybill.tenant");

    @Override
    public Scope calling(String subscription, List<Event<byte[]>> events) {
        List<Scope> fields = List.of(
                SUBSCRIPTION.hold(subscription),
                ID.holdShared(events, Event::id),
                TYPE.holdShared(events, Event::type),
                TENANT.holdShared(events, Event::tenant));
        return () -> fields.forEach(Scope::close);
    }
}
