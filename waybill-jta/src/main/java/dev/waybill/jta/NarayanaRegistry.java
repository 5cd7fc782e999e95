package dev.waybill.jta;

import dev.waybill.SetupException;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionSynchronizationRegistry;

/**
 * Where Waybill registers for a transaction's end. It relies on two things that Narayana does: a callback that is
 * registered during the commit runs, and those after the end run in reverse order. Atomikos drops the former without a
 * word, and with it the events that were kept back. So any other manager is refused.
 */
final class NarayanaRegistry {

    private static final String PACKAGE = "com.arjuna.ats.internal.jta.transaction.arjunacore.";

    private NarayanaRegistry() {}

    /**
     * Quarkus wraps Narayana's registry in one that runs Hibernate's flush after everyone else's callback, whenever they
     * registered. Waybill must follow the flush, so it goes to Narayana's own, which holds no state.
     */
    static TransactionSynchronizationRegistry behind(Transaction sample) {
        Class<?> type = sample.getClass();
        if (!type.getName().equals(PACKAGE + "TransactionImple")) {
            throw new SetupException("This JTA manager's transactions are " + type.getName() + ", and waybill-jta works"
                    + " only with Narayana's. It writes events in a callback that it registers during the commit, which"
                    + " another manager may never call. Use Narayana. Or do without waybill-jta, publish on a connection"
                    + " and use the builder's listenersOutsideJta(). Spring's starter then needs a"
                    + " JdbcTransactionManager for the pool.");
        }
        try {
            return Class.forName(PACKAGE + "TransactionSynchronizationRegistryImple", true, type.getClassLoader())
                    .asSubclass(TransactionSynchronizationRegistry.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new SetupException("Waybill cannot reach the registry of this version of Narayana.", e);
        }
    }
}
