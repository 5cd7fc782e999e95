package dev.waybill.internal.tenancy;

import dev.waybill.NewEvent;
import dev.waybill.TenantContext;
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
import org.jspecify.annotations.Nullable;

/** Gives each publish its tenant, and enters an event's tenant for its listener. */
public final class Tenancy {

    private final @Nullable TenantContext application;
    private final List<TypePattern> requiring;
    private final List<Observer> carriers;

    /** Follow-up events inherit their tenant from here, where the application keeps none. */
    @SuppressWarnings("ThreadLocalUsage") // One node's tenant is not another's.
    private final ThreadLocal<String> entered = new ThreadLocal<>();

    private final TenantContext own = TenantContext.of(entered);

    /** @param requiring the types whose events must have a tenant */
    public Tenancy(@Nullable TenantContext application, List<TypePattern> requiring, List<Observer> observers) {
        this.application = application;
        this.requiring = List.copyOf(requiring);
        this.carriers = observers.stream()
                .filter(each -> !each.contextHeaders().isEmpty())
                .toList();
    }

    public TenantMark current() {
        return TenantMark.of(application == null ? own.get() : application.get());
    }

    /** An event's own tenant comes before its thread's. */
    public TenantMark of(NewEvent event) {
        return event.tenant() == null ? current() : TenantMark.of(event.tenant());
    }

    public boolean lacksRequiredTenant(OutgoingEvent event) {
        return !requiring.isEmpty()
                && event.mark().tenant() == null
                && requiring.stream().anyMatch(pattern -> pattern.matches(event.type()));
    }

    /** Null stands for none. */
    public TenantContext.Scope enter(@Nullable String tenant) {
        TenantContext context = application == null ? own : application;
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

    /** Enters the event's tenant, and then what observers carry. */
    public TenantContext.Scope enter(StoredEvent event) {
        TenantContext.Scope all = enter(event.mark().tenant());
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
        return (application != null && event.mark().tenant() != null)
                || !carried(event).isEmpty();
    }

    public boolean mayShareTransaction(StoredEvent one, StoredEvent other) {
        return one.mark().equals(other.mark()) && carried(one).equals(carried(other));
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
