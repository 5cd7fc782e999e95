package dev.waybill.crashtest.workload;

import dev.waybill.Waybill;
import dev.waybill.spring.WaybillCustomizer;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;

/** The shop on Spring Boot, with the starter and Hibernate. */
final class SpringShop implements Application {

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @Import(SpringListeners.class)
    static class Beans {}

    private final DataSource pool;
    private final ConfigurableApplicationContext context;
    private final PlatformTransactionManager transactions;
    private final Waybill waybill;

    SpringShop(NodeSettings settings, Services services, DataSource pool) {
        this.pool = pool;
        System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
        System.setProperty("org.jboss.logging.provider", "slf4j");
        context = new SpringApplicationBuilder(Beans.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .properties(Map.<String, Object>of(
                        "shop.timeout", settings.timeoutSeconds() == 0 ? "" : settings.timeoutSeconds() + "s"))
                .initializers((ConfigurableApplicationContext starting) -> {
                    ConfigurableListableBeanFactory beans = starting.getBeanFactory();
                    beans.registerSingleton("dataSource", pool);
                    beans.registerSingleton("services", services);
                    beans.registerSingleton("customizer", (WaybillCustomizer) services::configure);
                })
                .run();
        transactions = context.getBean(PlatformTransactionManager.class);
        waybill = context.getBean(Waybill.class);
    }

    @Override
    public Waybill waybill() {
        return waybill;
    }

    /** The events join the JPA transaction, and are written after its last flush. */
    @Override
    public void inTransaction(Work work) throws SQLException, InterruptedException {
        TransactionStatus transaction = transactions.getTransaction(null);
        try {
            work.run(DataSourceUtils.getConnection(pool), waybill::publishAll);
            transactions.commit(transaction);
        } finally {
            if (!transaction.isCompleted()) {
                transactions.rollback(transaction);
            }
        }
    }

    @Override
    public void close() {
        context.close();
    }
}
