package dev.waybill;

import static dev.waybill.internal.check.Arguments.required;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where the application keeps the tenant that a thread works for. Waybill reads it when an event is published. It sets it
 * before a listener's connection is borrowed and its transaction begins, and puts the earlier value back afterwards.
 */
public interface TenantContext {

    /** For a tenant that is kept in a thread-local. */
    static TenantContext of(ThreadLocal<String> tenant) {
        required("thread-local", tenant);
        return of(tenant::get, next -> {
            if (next == null) {
                tenant.remove();
            } else {
                tenant.set(next);
            }
        });
    }

    static TenantContext of(Supplier<@Nullable String> get, Consumer<@Nullable String> set) {
        required("getter", get);
        required("setter", set);
        return new TenantContext() {
            @Override
            public @Nullable String get() {
                return get.get();
            }

            @Override
            public void set(@Nullable String tenant) {
                set.accept(tenant);
            }
        };
    }

    /** This thread's tenant, or null. */
    @Nullable
    String get();

    /** Null stands for none. If it throws, as for a tenant that it does not know, the attempt fails. */
    void set(@Nullable String tenant);

    /** A stay in a tenant. Close it on the thread that began it. */
    interface Scope extends AutoCloseable {
        @Override
        void close();
    }
}
