package dev.waybill.spring;

import dev.waybill.Waybill;
import dev.waybill.spring.internal.transaction.TransactionTracker;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextAware;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.core.Ordered;

/** Publishes Waybill's events that go through Spring's {@code ApplicationEventPublisher}, as domain events do. */
final class EventBridge implements ApplicationListener<ApplicationEvent>, Ordered {

    /** The bridge is no bean, because Spring stops calling one that it has destroyed, and others may still publish. */
    static final class Registration
            implements ApplicationContextAware, BeanFactoryPostProcessor, SmartInitializingSingleton {

        private @Nullable EventBridge bridge;

        @Override
        public void setApplicationContext(ApplicationContext context) {
            bridge = new EventBridge(context.getBeanProvider(Waybill.class));
            ((ConfigurableApplicationContext) context).addApplicationListener(bridge);
        }

        /** Being one of these is what makes it exist before any bean that could publish. */
        @Override
        public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {}

        @Override
        public void afterSingletonsInstantiated() {
            EventBridge registered = Objects.requireNonNull(bridge);
            registered.known = registered.waybill.getIfUnique();
            registered.classes.settle();
        }

        boolean isWaybills(Object event) {
            return Objects.requireNonNull(bridge).classes.include(event);
        }
    }

    private final ObjectProvider<Waybill> waybill;
    private final EventClasses classes;
    /** No bean can be looked up during a shutdown. */
    private volatile @Nullable Waybill known;

    private EventBridge(ObjectProvider<Waybill> waybill) {
        this.waybill = waybill;
        this.classes = new EventClasses(waybill);
    }

    @Override
    public void onApplicationEvent(ApplicationEvent published) {
        Object event = published instanceof PayloadApplicationEvent<?> wrapper ? wrapper.getPayload() : published;
        if (classes.include(event)) {
            try {
                Objects.requireNonNullElseGet(known, waybill::getObject).publish(event);
                TransactionTracker.notePublished(event);
            } catch (RuntimeException e) {
                // The multicaster's error handler may keep it from the publisher.
                TransactionTracker.failCurrent(e);
                throw e;
            }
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
