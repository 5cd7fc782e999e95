package dev.waybill.jta;

import dev.waybill.SetupException;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionSynchronizationRegistry;

/**
 * Where Waybill registers for a transaction's end.
 *
 * @param reversed whether the callbacks after the end are known to run in reverse order, so Waybill's before the pool's
 */
record Synchronizations(TransactionSynchronizationRegistry registry, boolean reversed) {

    private static final String NARAYANA = "com.arjuna.ats.internal.jta.transaction.arjunacore.";

    static boolean isNarayanas(Transaction transaction) {
        return transaction.getClass().getName().equals(NARAYANA + "TransactionImple");
    }

    /**
     * Quarkus wraps Narayana's registry in one that runs Hibernate's flush after everyone else's callback, whenever they
     * registered. Waybill must follow the flush, so it goes to Narayana's own registry, which holds no state.
     */
    static Synchronizations of(Transaction sample, TransactionSynchronizationRegistry given) {
        if (!isNarayanas(sample)) {
            return new Synchronizations(given, false);
        }
        try {
            Class<?> own = Class.forName(
                    NARAYANA + "TransactionSynchronizationRegistryImple",
                    true,
                    sample.getClass().getClassLoader());
            return new Synchronizations(
                    (TransactionSynchronizationRegistry) own.getConstructor().newInstance(), true);
        } catch (ReflectiveOperationException e) {
            throw new SetupException("Waybill cannot reach the registry of this version of Narayana.", e);
        }
    }
}
