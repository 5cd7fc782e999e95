package dev.waybill.jta;

import com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionSynchronizationRegistryImple;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.AgroalDataSourceListener;
import io.agroal.api.configuration.supplier.AgroalConnectionPoolConfigurationSupplier;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.narayana.NarayanaTransactionIntegration;
import io.quarkus.narayana.jta.runtime.internal.tsr.TransactionSynchronizationRegistryWrapper;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Consumer;

/** Narayana and Agroal, put together as Quarkus does. */
final class Narayana {

    static {
        System.setProperty("org.jboss.logging.provider", "slf4j");
        System.setProperty("ObjectStoreEnvironmentBean.objectStoreDir", "target/narayana");
        System.setProperty("com.arjuna.ats.arjuna.objectstore.objectStoreDir", "target/narayana");
        System.setProperty("CoordinatorEnvironmentBean.transactionStatusManagerEnable", "false");
        System.setProperty(
                "CoreEnvironmentBean.processImplementationClassName",
                "com.arjuna.ats.internal.arjuna.utils.UuidProcessId");
    }

    static final TransactionManager MANAGER = com.arjuna.ats.jta.TransactionManager.transactionManager();
    static final TransactionSynchronizationRegistryImple OWN_REGISTRY = new TransactionSynchronizationRegistryImple();
    static final TransactionSynchronizationRegistry REGISTRY =
            new TransactionSynchronizationRegistryWrapper(OWN_REGISTRY);

    interface Work {
        void run() throws Exception;
    }

    private Narayana() {}

    /** Like a method with {@code @Transactional}: it joins the thread's transaction, or has one of its own. */
    static void transactional(Work work) throws Exception {
        if (MANAGER.getTransaction() != null) {
            work.run();
            return;
        }
        MANAGER.begin();
        try {
            work.run();
        } catch (Throwable e) {
            MANAGER.rollback();
            throw e;
        }
        MANAGER.commit();
    }

    static void enlisting(AgroalConnectionPoolConfigurationSupplier pool) {
        pool.transactionIntegration(new NarayanaTransactionIntegration(MANAGER, REGISTRY));
    }

    static AgroalDataSource pool(
            String url,
            Consumer<AgroalConnectionPoolConfigurationSupplier> settings,
            AgroalDataSourceListener... listeners)
            throws SQLException {
        AgroalDataSourceConfigurationSupplier configuration = new AgroalDataSourceConfigurationSupplier();
        AgroalConnectionPoolConfigurationSupplier pool = configuration.connectionPoolConfiguration();
        pool.maxSize(8).acquisitionTimeout(Duration.ofSeconds(30));
        pool.connectionFactoryConfiguration().jdbcUrl(url);
        settings.accept(pool);
        return AgroalDataSource.from(configuration.metricsEnabled(), listeners);
    }
}
