package dev.waybill.internal.tenancy;

import dev.waybill.NewEvent;
import dev.waybill.PermanentFailure;
import dev.waybill.TenantContext;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.check.TypePattern;
import dev.waybill.internal.event.Json;
import dev.waybill.internal.event.ReceivedEvent;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.store.TenantMark;
import dev.waybill.spi.Observer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives each publish its tenant, and enters an event's tenant for its listener. */
public final class Tenancy {

    private final boolean applicationKnows;
    private final boolean mayRoute;
    private final List<TypePattern> requiring;
    private final List<Observer> carriers;

    /** The application's, or else one that follow-up events inherit their tenant from. */
    private final TenantContext context;

    /** Whose own database this is for, or null for the node's. */
    private final @Nullable String owner;

    private volatile Set<String> elsewhere = Set.of();

    /**
     * @param requiring the types whose events must have a tenant
     * @param mayRoute whether a listener's connection may depend on what its thread has entered
     */
    public Tenancy(
            @Nullable TenantContext application,
            List<TypePattern> requiring,
            List<Observer> observers,
            boolean mayRoute) {
        this.mayRoute = mayRoute;
        this.applicationKnows = application != null;
        this.context = application != null ? application : TenantContext.of(new ThreadLocal<>());
        this.owner = null;
        this.requiring = List.copyOf(requiring);
        this.carriers = observers.stream()
                .filter(each -> !each.contextHeaders().isEmpty())
                .toList();
    }

    private Tenancy(Tenancy nodes, String owner) {
        this.applicationKnows = nodes.applicationKnows;
        this.mayRoute = nodes.mayRoute;
        this.context = nodes.context;
        this.requiring = nodes.requiring;
        this.carriers = nodes.carriers;
        this.owner = owner;
    }

    public Tenancy inDatabaseOf(String tenant) {
        return new Tenancy(this, tenant);
    }

    /** Whether the application has given its own context. */
    public boolean applicationKnows() {
        return applicationKnows;
    }

    public boolean isInATenantsDatabase() {
        return owner != null;
    }

    /** Takes a live view of the tenants that have databases of their own. */
    public void keepOut(Set<String> tenants) {
        elsewhere = tenants;
    }

    /** Refuses an event whose tenant's events belong in another database. */
    public void requireHere(OutgoingEvent event) {
        String tenant = event.mark().tenant();
        if (owner == null ? tenant != null && elsewhere.contains(tenant) : !owner.equals(tenant)) {
            throw new IllegalArgumentException(
                    "This " + event.type() + " event is for "
                            + (tenant == null ? "no tenant" : "the tenant " + Text.quote(tenant))
                            + ", and belongs in another database than its transaction is in. Publish it in a transaction there.");
        }
    }

    /** What listeners and brokers are given. In a tenant's own database, an event without a tenant is that tenant's. */
    public StoredEvent shown(StoredEvent event) {
        return owner != null && event.mark().isNone() ? event.markedAs(TenantMark.of(owner)) : event;
    }

    public TenantContext context() {
        return context;
    }

    public TenantMark current() {
        return TenantMark.of(context.get());
    }

    /** An event's own tenant comes before its thread's. */
    public TenantMark of(NewEvent event) {
        return event.tenant() == null ? current() : TenantMark.of(event.tenant());
    }

    public boolean lacksRequiredTenant(OutgoingEvent event) {
        return event.mark().tenant() == null && requiresTenant(event.type());
    }

    /** Null stands for none. */
    public TenantContext.Scope enter(@Nullable String tenant) {
        String before = context.get();
        if (Objects.equals(before, tenant)) {
            // A listener may still change it, and its thread is used again.
            return () -> {
                if (!Objects.equals(context.get(), before)) {
                    context.set(before);
                }
            };
        }
        context.set(tenant);
        return () -> context.set(before);
    }

    /** Why the event may not be delivered from this database, if it belongs in another or lacks its tenant. */
    public Optional<String> astray(StoredEvent event) {
        String tenant = event.mark().tenant();
        if (owner != null && tenant != null && !owner.equals(tenant)) {
            return Optional.of("This event of the tenant " + Text.quote(tenant) + " is in the database of "
                    + Text.quote(owner) + ". Skip it, and publish it where it belongs.");
        }
        if (owner == null && tenant != null && elsewhere.contains(tenant)) {
            return Optional.of("This event is in the node's database, and its tenant has a database of its own."
                    + " Skip it, and publish it there.");
        }
        if (owner == null && tenant == null && requiresTenant(event.type())) {
            return Optional.of("This event has no tenant, and the node requires one for its type. It came from SQL, or"
                    + " from a node without that rule. Skip it, and publish it with its tenant.");
        }
        return Optional.empty();
    }

    /** Enters the event's tenant, or else its database's, and then what observers carry. */
    public TenantContext.Scope enter(StoredEvent event) {
        Optional<String> astray = astray(event);
        if (astray.isPresent()) {
            throw new PermanentFailure(astray.get());
        }
        String tenant = event.mark().tenant();
        TenantContext.Scope all = enter(tenant == null ? owner : tenant);
        try {
            for (Observer carrier : carriers) {
                TenantContext.Scope outer = all;
                Observer.Scope inner = carrier.entering(ReceivedEvent.raw(event));
                all = () -> {
                    try (outer) {
                        inner.close();
                    }
                };
            }
        } catch (RuntimeException | Error e) {
            all.close();
            throw e;
        }
        return all;
    }

    /** Whether entering it may change what the data source gives, so that it needs a connection of its own. */
    public boolean choosesConnection(StoredEvent event) {
        return owner != null
                || (mayRoute
                        && ((applicationKnows && event.mark().tenant() != null)
                                || !carried(event).isEmpty()));
    }

    /** A transaction enters only its first event, so one that is astray must come first. */
    public boolean mayShareTransaction(StoredEvent one, StoredEvent other) {
        return one.mark().equals(other.mark())
                && carried(one).equals(carried(other))
                && astray(other).isEmpty();
    }

    private boolean requiresTenant(String type) {
        return !requiring.isEmpty() && requiring.stream().anyMatch(pattern -> pattern.matches(type));
    }

    /** Brokers and proxies may change the case of a header's name. */
    private Map<String, String> carried(StoredEvent event) {
        if (carriers.isEmpty()) {
            return Map.of();
        }
        Map<String, String> headers = new HashMap<>(Json.readHeaders(event.headers()));
        headers.keySet()
                .removeIf(name -> carriers.stream()
                        .flatMap(carrier -> carrier.contextHeaders().stream())
                        .noneMatch(name::equalsIgnoreCase));
        return headers;
    }
}
