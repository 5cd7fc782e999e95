package dev.waybill.spring;

import dev.waybill.EventType;
import dev.waybill.NewEvent;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.spi.HostedWaybill;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.ApplicationEvent;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Tells Waybill's events from Spring's others. A type is not inherited, but supertypes are searched so that such an event
 * is refused, and not dropped. Only a node knows which classes its builder has named.
 */
final class EventClasses {

    private static final Logger log = LoggerFactory.getLogger(EventClasses.class);

    private final ObjectProvider<Waybill> beans;
    /** Those that went by while no node could be asked. */
    private final Set<Class<?>> undecided = ConcurrentHashMap.newKeySet();
    /** No bean can be looked up during a shutdown. */
    private volatile @Nullable List<Waybill> nodes;

    EventClasses(ObjectProvider<Waybill> beans) {
        this.beans = beans;
    }

    boolean include(Object event) {
        Class<?> type = event.getClass();
        if (event instanceof NewEvent || AnnotationUtils.findAnnotation(type, EventType.class) != null) {
            return true;
        }
        List<Waybill> known = nodes;
        if (known != null) {
            return isNamed(type, known);
        }
        boolean springsOwn = event instanceof ApplicationEvent && type.getName().startsWith("org.springframework.");
        return !springsOwn && isNamedDuringStart(type);
    }

    /** Called once all singletons exist. */
    void settle() {
        List<Waybill> all = beans.stream().toList();
        for (Class<?> type : undecided) {
            if (isNamed(type, all)) {
                throw new SetupException(
                        "An event of the class " + type.getName() + " was not published: it went through"
                                + " Spring's publisher during the start, outside a transaction or before Waybill's customizers"
                                + " could run. Publish it in a transaction, and later, for example in an ApplicationRunner.");
            }
        }
        nodes = all;
    }

    /** Asking makes the node, which is worth doing early only where the event could be published. */
    private boolean isNamedDuringStart(Class<?> type) {
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            try {
                return isNamed(type, beans.stream().toList());
            } catch (RuntimeException e) {
                // A customizer may need the bean that is publishing. Any other failure comes again at the start.
                log.debug("Could not make the node yet, to ask about a {}.", type.getName(), e);
            }
        }
        undecided.add(type);
        return false;
    }

    private static boolean isNamed(Class<?> type, List<Waybill> nodes) {
        return nodes.stream()
                .map(bean -> bean instanceof LazyWaybill lazy ? lazy.node() : bean)
                .anyMatch(node -> node instanceof HostedWaybill hosted && hosted.knowsEventClass(type));
    }
}
