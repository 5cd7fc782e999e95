package dev.waybill.jta;

import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionManager;
import org.jspecify.annotations.Nullable;

/** Through JTA's own manager. */
record PlainDemarcation(TransactionManager manager) implements Demarcation {

    @Override
    public Begun begin(int timeoutSeconds) throws Exception {
        Transaction outer = manager.suspend();
        try {
            beginWithin(timeoutSeconds);
        } catch (Exception e) {
            resume(outer);
            throw e;
        }
        return new Begun() {
            @Override
            public void commit() throws Exception {
                try {
                    manager.commit();
                } finally {
                    resume(outer);
                }
            }

            @Override
            public void rollBack() throws Exception {
                try {
                    manager.rollback();
                } finally {
                    resume(outer);
                }
            }
        };
    }

    /** A timeout is the thread's, and would hold for its later transactions too. */
    private void beginWithin(int timeoutSeconds) throws Exception {
        if (timeoutSeconds == 0) {
            manager.begin();
            return;
        }
        manager.setTransactionTimeout(timeoutSeconds);
        try {
            manager.begin();
        } finally {
            manager.setTransactionTimeout(0);
        }
    }

    /** Quarkus leaves a transaction on its thread if an observer throws at its commit. Its timeout would end it late. */
    private void resume(@Nullable Transaction outer) throws Exception {
        try {
            if (manager.getTransaction() != null) {
                manager.rollback();
            }
        } finally {
            if (outer != null) {
                manager.resume(outer);
            }
        }
    }
}
