package dev.waybill.quarkus.internal;

import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.spi.HostedWaybill;
import io.quarkus.arc.Arc;
import io.quarkus.arc.DefaultBean;
import io.quarkus.arc.Unremovable;
import io.quarkus.runtime.LaunchMode;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.BeforeDestroyed;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the node as late as it can: at its first use, or after the application's own startup observers. So listeners and
 * customizers may depend on beans that publish. Delivery starts after those observers, and stops before the shutdown observers.
 */
@Singleton
public class NodeLifecycle {

    /** Fired once. */
    record Delivering(Waybill node) {}

    private static final Logger log = LoggerFactory.getLogger(NodeLifecycle.class);

    private final NodeFactory factory;
    private final BuildFindings findings;
    private final Event<Delivering> delivering;
    private volatile @Nullable HostedWaybill node;
    private boolean preparing;
    private boolean started;
    private boolean stopped;

    NodeLifecycle(NodeFactory factory, BuildFindings findings, Event<Delivering> delivering) {
        this.factory = factory;
        this.findings = findings;
        this.delivering = delivering;
    }

    /** Applications inject a client proxy, which calls this at its first use. */
    @Produces
    @ApplicationScoped
    @DefaultBean
    @Unremovable
    synchronized Waybill waybill() {
        HostedWaybill made = node;
        return made == null ? prepare(NodeFactory.properties()) : made;
    }

    /** Empty while Waybill is turned off, replaced, or not yet used. */
    Optional<Waybill> node() {
        return Optional.ofNullable(node);
    }

    synchronized void start(@Observes @Priority(Integer.MAX_VALUE) StartupEvent event) {
        started = true;
        HostedWaybill made = node;
        if (made != null) {
            deliver(made);
        } else if (isReplaced()) {
            requireNoListeners();
        } else if (!findings.mocked()) {
            // A mock is put in place only after the start, so where there is one, the first real use makes the node.
            NodeProperties properties = NodeFactory.properties();
            if (properties.enabled()) {
                prepare(properties);
            }
        }
    }

    /** Publishing goes on, for the requests that are still running and for the application's own observers. */
    void stop(@Observes @Priority(Integer.MIN_VALUE) ShutdownEvent event) {
        synchronized (this) {
            stopped = true;
        }
        HostedWaybill made = node;
        if (made != null) {
            // Without the lock, for which a listener's first use of the bean would wait.
            made.stopDelivery();
        }
    }

    /** Before the pool closes. A start that fails comes here too, without a {@link ShutdownEvent}. */
    void close(@Observes @BeforeDestroyed(ApplicationScoped.class) Object event) {
        node().ifPresent(Waybill::close);
    }

    private HostedWaybill prepare(NodeProperties properties) {
        if (preparing) {
            throw new SetupException("Waybill was used by a WaybillCustomizer, or by a bean that one needs, before the"
                    + " customizers had run. Use it later, for example in an observer of StartupEvent.");
        }
        if (!properties.enabled()) {
            throw new IllegalStateException("Waybill cannot be used, because waybill.enabled is false.");
        }
        HostedWaybill made;
        preparing = true;
        try {
            made = factory.prepare(properties);
        } finally {
            preparing = false;
        }
        node = made;
        if (started && !stopped) {
            deliver(made);
        }
        return made;
    }

    private void deliver(HostedWaybill made) {
        made.startDelivery();
        delivering.fire(new Delivering(made));
    }

    private static boolean isReplaced() {
        return Arc.container().select(Waybill.class).getHandle().getBean().getBeanClass() != NodeLifecycle.class;
    }

    /** A test's stand-in for a node is not expected to call listeners. */
    private void requireNoListeners() {
        if (findings.listeners().isEmpty()) {
            return;
        }
        SetupException mistake = findings.listeners()
                .get(0)
                .mistake("would never be called, because the application declares its own Waybill bean. Replace that"
                        + " bean with a WaybillCustomizer.");
        if (LaunchMode.current() != LaunchMode.TEST) {
            throw mistake;
        }
        log.warn("{} In a test, with a mock or a fake, this is in order.", mistake.getMessage());
    }
}
