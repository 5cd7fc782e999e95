package dev.waybill.internal.node;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.Endpoints;
import dev.waybill.FailedEvent;
import dev.waybill.Guards;
import dev.waybill.Health;
import dev.waybill.Intake;
import dev.waybill.Operations;
import dev.waybill.RequestGuard;
import dev.waybill.SetupException;
import dev.waybill.SubjectKeys;
import dev.waybill.TenantContext;
import dev.waybill.TenantDatabases;
import dev.waybill.Transaction;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.event.EventEncoder;
import dev.waybill.internal.event.ReadBack;
import dev.waybill.internal.memory.MemoryControls;
import dev.waybill.internal.memory.MemoryLog;
import dev.waybill.internal.memory.MemoryPublisher;
import dev.waybill.internal.observing.Observers;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.sealing.Protection;
import dev.waybill.internal.sealing.PublishPipeline;
import dev.waybill.internal.sealing.SealedTypes;
import dev.waybill.internal.subjects.KeyCache;
import dev.waybill.internal.subjects.Keys;
import dev.waybill.internal.subjects.StoredSubjectKeys;
import dev.waybill.internal.testkit.ManualDelivery;
import dev.waybill.spi.HostedWaybill;
import dev.waybill.spi.Sealer;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** A node for tests, which keeps its events in memory. Only the test kit can ask for one. */
final class MemoryNode implements HostedWaybill {

    /** What an installation's tables begin with. */
    private static final int MAX_PAYLOAD_BYTES = 1 << 20;

    private final Settings settings;
    private final Protection protection;
    private final MemoryPublisher publisher;
    private final MemoryControls controls;
    private volatile boolean closed;

    MemoryNode(Settings settings, ManualDelivery.InMemory test) {
        if (!settings.tenantDatabases().isEmpty()) {
            throw new SetupException(needsDatabase("tenantDatabase").getMessage() + " In memory, tenants need none.");
        }
        this.settings = settings;
        protection = new Protection(settings.rules(), new SealedTypes(null, null), settings.payloads());
        ReadBack readBack = new ReadBack(settings.payloads(), true);
        Bindings bindings = new Bindings(settings, protection, readBack);
        bindings.check();
        Sealer keyring = protection.keyring();
        if (keyring != null) {
            protection.use(new KeyCache(null, keyring, null));
        }
        Observers observers = new Observers(settings.observers());
        EventEncoder encoder = new EventEncoder(
                settings.payloads(),
                Objects.requireNonNullElse(settings.source(), "/test"),
                Objects.requireNonNullElse(settings.maxPayloadBytes(), MAX_PAYLOAD_BYTES),
                observers::headers);
        PublishPipeline pipeline = new PublishPipeline(encoder, protection, readBack, settings.tenancy());
        bindings.checkSchedules(pipeline);
        MemoryLog log = new MemoryLog(test::now);
        publisher = new MemoryPublisher(log, pipeline, observers, settings.dataSource(), settings.transactionManager());
        controls = new MemoryControls(
                settings.subscriptions(),
                !settings.publishOnly(),
                log,
                publisher,
                new DeliveryPipeline(protection, settings.payloads(), observers, settings.tenancy(), null));
        test.attach(controls);
    }

    @Override
    public void startDelivery() {}

    @Override
    public void stopDelivery() {}

    @Override
    public boolean knowsEventClass(Class<?> candidate) {
        return settings.types().knowsSupertypeOf(candidate);
    }

    @Override
    public TenantContext tenantContext() {
        return settings.tenancy().context();
    }

    @Override
    public <X extends Exception> void inTransaction(Transaction.Work<X> work) throws X {
        required("work", work);
        fromTransaction(tx -> {
            work.run(tx);
            return true;
        });
    }

    @Override
    public <R, X extends Exception> R fromTransaction(Transaction.Query<R, X> query) throws X {
        if (closed) {
            throw new IllegalStateException("This Waybill node is closed. Close it after the code that publishes.");
        }
        return publisher.inTransaction(required("query", query));
    }

    @Override
    public String publish(Object event) {
        return publishAll(Collections.singletonList(event)).get(0);
    }

    @Override
    public List<String> publishAll(Collection<?> events) {
        return publisher.inCurrent("publish", tx -> tx.publishAll(events));
    }

    @Override
    public boolean publishIfNew(Object event) {
        return publisher.inCurrent("publish", tx -> tx.publishIfNew(event));
    }

    @Override
    public boolean cancel(String id) {
        return publisher.inCurrent("cancel", tx -> tx.cancel(id));
    }

    @Override
    public boolean cancel(String source, String id) {
        return publisher.inCurrent("cancel", tx -> tx.cancel(source, id));
    }

    @Override
    public boolean reschedule(String id, Instant due) {
        return publisher.inCurrent("reschedule", tx -> tx.reschedule(id, due));
    }

    @Override
    public boolean reschedule(String source, String id, Instant due) {
        return publisher.inCurrent("reschedule", tx -> tx.reschedule(source, id, due));
    }

    @Override
    public String publish(Connection connection, Object event) {
        return publisher.on(connection, "publish").publish(event);
    }

    @Override
    public List<String> publishAll(Connection connection, Collection<?> events) {
        return publisher.on(connection, "publish").publishAll(events);
    }

    @Override
    public boolean publishIfNew(Connection connection, Object event) {
        return publisher.on(connection, "publish").publishIfNew(event);
    }

    @Override
    public boolean cancel(Connection connection, String id) {
        return publisher.on(connection, "cancel").cancel(id);
    }

    @Override
    public boolean cancel(Connection connection, String source, String id) {
        return publisher.on(connection, "cancel").cancel(source, id);
    }

    @Override
    public boolean reschedule(Connection connection, String id, Instant due) {
        return publisher.on(connection, "reschedule").reschedule(id, due);
    }

    @Override
    public boolean reschedule(Connection connection, String source, String id, Instant due) {
        return publisher.on(connection, "reschedule").reschedule(source, id, due);
    }

    @Override
    public TenantContext.Scope enterTenant(String tenant) {
        return settings.tenancy().enter(Names.tenant(tenant));
    }

    @Override
    public SubjectKeys subjectKeys() {
        return new StoredSubjectKeys(
                connection -> ServedDatabase.requireKeys(protection.keys(Keys.Held.NOTHING)),
                () -> settings.tenancy().current().name(),
                null);
    }

    @Override
    public Operations operations() {
        return lacking(Operations.class, (proxy, method, given) -> {
            if (method.getName().equals("failed") && given[0] instanceof String subscription) {
                return controls.failed(subscription, (Integer) given[1]);
            }
            if (method.getName().equals("retry") && given[0] instanceof FailedEvent event) {
                return controls.retry(event);
            }
            if (method.getName().equals("skip") && given[0] instanceof FailedEvent event) {
                return controls.drop(event);
            }
            return null;
        });
    }

    @Override
    public TenantDatabases tenantDatabases() {
        return lacking(
                TenantDatabases.class,
                (proxy, method, given) -> method.getName().equals("tenants") ? Set.of() : null);
    }

    @Override
    public Guards guards() {
        return lacking(Guards.class);
    }

    @Override
    public RequestGuard requestGuard() {
        return lacking(RequestGuard.class);
    }

    @Override
    public Intake intake(String inbox) {
        return lacking(Intake.class);
    }

    @Override
    public Endpoints endpoints() {
        return lacking(Endpoints.class);
    }

    @Override
    public Health health() {
        return new Health(closed ? List.of("This node is closed.") : List.of());
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            Transports transports = new Transports(settings);
            transports.closeSources();
            transports.closeDestinations();
        }
    }

    private static <T> T lacking(Class<T> type) {
        return lacking(type, (proxy, method, given) -> null);
    }

    /** It refuses each call that the handler answers with null. Until then a bean can keep it, and so can start. */
    private static <T> T lacking(Class<T> type, InvocationHandler possible) {
        Object identity = new Object();
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, given) -> {
                    if (method.getDeclaringClass() == Object.class) {
                        return method.getName().equals("equals") ? proxy == given[0] : method.invoke(identity);
                    }
                    Object result = possible.invoke(proxy, method, given);
                    if (result == null) {
                        throw needsDatabase(type.getSimpleName() + "." + method.getName());
                    }
                    return result;
                }));
    }

    private static UnsupportedOperationException needsDatabase(String method) {
        return new UnsupportedOperationException(method + "() needs Waybill's tables, and this Waybill is in memory."
                + " Run this test on PostgreSQL, MySQL or MariaDB.");
    }
}
