package dev.waybill.spring;

import dev.waybill.SetupException;
import dev.waybill.TenantContext;
import dev.waybill.TenantDatabases;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.internal.testkit.ManualDelivery;
import dev.waybill.spi.HostedWaybill;
import dev.waybill.spring.internal.StartersNode;
import dev.waybill.spring.internal.listener.AnnotatedListeners;
import dev.waybill.spring.internal.transaction.Database;
import dev.waybill.spring.internal.transaction.TransactionTracker;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;

/**
 * Makes the node as late as it can: at its first use, or once all singletons exist. So listeners and customizers may
 * depend on beans that publish. In the last phase, delivery starts after the web server, and stops before it.
 */
final class NodeLifecycle implements SmartInitializingSingleton, SmartLifecycle, StartersNode, AutoCloseable {

    private record Prepared(HostedWaybill node, AnnotatedListeners listeners) {}

    private final ConfigurableApplicationContext context;
    private final ConfigurableListableBeanFactory beans;
    private final TransactionTracker transactions;
    private final AddedDatabases added = new AddedDatabases(() -> node().tenantDatabases());
    /** Null unless the starter's {@code Waybill} bean was made. A test may put a mock in its place. */
    private volatile @Nullable Database database;

    private volatile @Nullable Prepared prepared;
    private volatile boolean running;
    private boolean preparing;
    private boolean stopped;
    private boolean closed;

    NodeLifecycle(ConfigurableApplicationContext context, TransactionTracker transactions) {
        this.context = context;
        this.beans = context.getBeanFactory();
        this.transactions = transactions;
    }

    /** Makes the bean that applications inject. Without it there is no node. */
    Waybill bean() {
        Database chosen = new Database(beans);
        // So that the pool closes after the node.
        beans.registerDependentBean(chosen.beanName(), "waybillLifecycle");
        database = chosen;
        return new LazyWaybill(this);
    }

    @Override
    public boolean hasTables() {
        return database != null
                && !(beans.getBeanProvider(ManualDelivery.class).getIfAvailable() instanceof ManualDelivery.InMemory);
    }

    @Override
    public boolean hasKeyring() {
        return node().hasKeyring();
    }

    HostedWaybill node() {
        return prepared().node();
    }

    TenantDatabases tenantDatabases() {
        return added;
    }

    /** Here a mistake stops the application before its port is open. */
    @Override
    public void afterSingletonsInstantiated() {
        // The bean may be lazy.
        beans.getBeansOfType(Waybill.class);
        if (database != null) {
            prepared().listeners().verify();
        }
    }

    /** A node delivers only once, so a context that was stopped or paused gets a new one. */
    @Override
    public synchronized void start() {
        if (database == null) {
            return;
        }
        if (stopped && !closed) {
            HostedWaybill old = node();
            prepared = prepare();
            old.close();
            stopped = false;
        }
        node().startDelivery();
        running = true;
    }

    /** Publishing goes on, for the requests that are still running and for beans' own shutdown code. */
    @Override
    public synchronized void stop() {
        if (running) {
            node().stopDelivery();
            running = false;
            stopped = true;
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public synchronized void close() {
        closed = true;
        running = false;
        Prepared last = prepared;
        if (last != null) {
            last.node().close();
        }
    }

    private Prepared prepared() {
        Prepared ready = prepared;
        return ready == null ? prepareOnce() : ready;
    }

    private synchronized Prepared prepareOnce() {
        if (prepared == null) {
            prepared = prepare();
        }
        return prepared;
    }

    private Prepared prepare() {
        if (closed) {
            throw new IllegalStateException("This Waybill node is closed. Close it after the code that publishes.");
        }
        if (preparing) {
            throw new SetupException("Waybill was used by a WaybillCustomizer, or by a bean that one needs, before the"
                    + " customizers had run. Use it later, for example in an ApplicationRunner.");
        }
        preparing = true;
        try {
            WaybillBuilder builder = Objects.requireNonNull(database).builder();
            AnnotatedListeners listeners = new AnnotatedListeners(beans);
            listeners.addTo(builder, context.getEnvironment()::resolveRequiredPlaceholders);
            beans.getBeanProvider(ManualDelivery.class).ifAvailable(builder::manualDelivery);
            useTenantContext(builder);
            beans.getBeanProvider(WaybillCustomizer.class)
                    .orderedStream()
                    .forEach(customizer -> customizer.customize(builder));
            added.addTo(builder);
            HostedWaybill node = prepare(builder);
            transactions.follow(node.tenantContext());
            return new Prepared(node, listeners);
        } finally {
            preparing = false;
        }
    }

    private void useTenantContext(WaybillBuilder builder) {
        try {
            beans.getBeanProvider(TenantContext.class).ifAvailable(builder::tenantContext);
        } catch (NoUniqueBeanDefinitionException e) {
            throw new SetupException(
                    "Waybill cannot choose among the TenantContext beans " + e.getBeanNamesFound()
                            + ". Mark the one that holds the events' tenant @Primary.",
                    e);
        }
    }

    private static HostedWaybill prepare(WaybillBuilder builder) {
        try {
            return builder.prepare();
        } catch (IllegalArgumentException e) {
            throw new SetupException(Objects.requireNonNullElse(e.getMessage(), e.toString()), e);
        }
    }
}
