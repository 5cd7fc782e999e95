package dev.waybill.spring;

import dev.waybill.EventType;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.core.Ordered;

/** Publishes Waybill's events that go through Spring's {@code ApplicationEventPublisher}, as domain events do. */
final class EventBridge implements ApplicationListener<ApplicationEvent>, Ordered {

    private final ObjectProvider<Waybill> waybill;

    EventBridge(ObjectProvider<Waybill> waybill) {
        this.waybill = waybill;
    }

    @Override
    public void onApplicationEvent(ApplicationEvent published) {
        Object event = published instanceof PayloadApplicationEvent<?> wrapper ? wrapper.getPayload() : published;
        if (event instanceof NewEvent || event.getClass().isAnnotationPresent(EventType.class)) {
            waybill.getObject().publish(event);
        }
    }

    /** The transaction is on the publisher's thread. */
    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    /** First, so that an event precedes those that Spring's own listeners publish in answer to it. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
