package dev.waybill.internal.node;

import dev.waybill.SetupException;
import dev.waybill.TenantContext;
import dev.waybill.internal.jdbc.JtaPools;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.internal.subscription.TransactionalSubscription;
import dev.waybill.spi.GlobalTransactions;
import java.util.Optional;

/** Refuses a node whose listeners would run in another transaction than the services that they call. */
final class JtaCheck {

    private JtaCheck() {}

    static void run(Settings settings) {
        if (settings.transactionManager() instanceof GlobalTransactions jta) {
            try (TenantContext.Scope scope = settings.tenancy().enter((String) null)) {
                jta.verify();
            }
            return;
        }
        if (settings.publishOnly() || settings.listenersOutsideJta()) {
            return;
        }
        Optional<Subscription> listener = settings.subscriptions().stream()
                .filter(TransactionalSubscription.class::isInstance)
                .findFirst();
        if (listener.isPresent() && JtaPools.include(settings.dataSource())) {
            throw new SetupException("The data source is managed by JTA, and the listener "
                    + listener.get().name()
                    + " would run outside it. A @Transactional service that it calls would commit on its own, and"
                    + " again with each attempt. Add waybill-jta, and give the builder its JtaTransactions as the"
                    + " transactionManager. Or, if every listener writes only through the Transaction that it is"
                    + " given, say so with the builder's listenersOutsideJta().");
        }
    }
}
