package dev.waybill.modulith;

import java.lang.reflect.Method;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.EventListenerFactory;
import org.springframework.core.Ordered;
import org.springframework.modulith.events.EventExternalizationConfiguration;
import org.springframework.modulith.events.core.ConditionalEventListener;
import org.springframework.transaction.event.TransactionalApplicationListenerMethodAdapter;

/**
 * Keeps new events from Modulith's own listener for a broker that Waybill has taken over. The listener stays registered
 * under its id, and so can still be given the publications that were incomplete at the switch.
 */
record ExternalizerListeners(Takeover takeover, BeanFactory beans) implements EventListenerFactory, Ordered {

    @Override
    public boolean supportsMethod(Method method) {
        Class<?> owner = method.getDeclaringClass();
        return owner.getName().startsWith(Transport.MODULITH)
                && ConditionalEventListener.class.isAssignableFrom(owner)
                && !takeover.taken().isEmpty();
    }

    @Override
    public ApplicationListener<?> createApplicationListener(String beanName, Class<?> type, Method method) {
        boolean muted = takeover.taken().stream().anyMatch(transport -> transport.listenerBean.equals(beanName));
        return new Adapter(beanName, type, method, muted, beans.getBean(EventExternalizationConfiguration.class));
    }

    /** Before Modulith's own factory. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    private static final class Adapter extends TransactionalApplicationListenerMethodAdapter
            implements ConditionalEventListener {

        private final boolean muted;
        private final EventExternalizationConfiguration configuration;

        Adapter(
                String beanName,
                Class<?> type,
                Method method,
                boolean muted,
                EventExternalizationConfiguration configuration) {
            super(beanName, type, method);
            this.muted = muted;
            this.configuration = configuration;
        }

        /** The registry asks this before it stores a publication, but not before it resubmits one. */
        @Override
        public boolean supports(Object event) {
            return !muted && configuration.supports(event);
        }

        /** In an application without the registry, nobody asks. */
        @Override
        public void onApplicationEvent(ApplicationEvent event) {
            if (!muted) {
                super.onApplicationEvent(event);
            }
        }
    }
}
