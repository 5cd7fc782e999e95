package dev.waybill.quarkus.internal;

import dev.waybill.spi.GlobalTransactions;
import dev.waybill.spi.ManagedTransaction;
import io.quarkus.arc.Arc;
import io.quarkus.arc.ManagedContext;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A request context for a thread that has none. */
interface RequestScope extends AutoCloseable {

    @Override
    void close();

    static RequestScope enter() {
        ManagedContext context = Arc.container().requestContext();
        if (context.isActive()) {
            return () -> {};
        }
        context.activate();
        return context::terminate;
    }

    /** Around the commit too, because Hibernate flushes there, and entities' callbacks may use the request's beans. */
    static GlobalTransactions around(GlobalTransactions transactions) {
        return new GlobalTransactions() {
            @Override
            public @Nullable ManagedTransaction current() {
                return transactions.current();
            }

            @Override
            public <R, X extends Exception> R inNew(Work<R, X> work) throws X {
                try (RequestScope scope = enter()) {
                    return transactions.inNew(work);
                }
            }

            @Override
            public <R, X extends Exception> R inNew(Duration timeout, Work<R, X> work) throws X {
                try (RequestScope scope = enter()) {
                    return transactions.inNew(timeout, work);
                }
            }

            @Override
            public Runnable suspend() {
                return transactions.suspend();
            }

            @Override
            public void verify() {
                transactions.verify();
            }
        };
    }
}
