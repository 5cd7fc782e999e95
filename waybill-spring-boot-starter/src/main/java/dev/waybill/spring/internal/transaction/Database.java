package dev.waybill.spring.internal.transaction;

import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.spring.WaybillDataSource;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.util.ClassUtils;

/** The one of the application's data sources that Waybill uses, and its transaction manager. */
public final class Database {

    private static final String JTA_MODULE = "dev.waybill.jta.JtaTransactions";

    private final ConfigurableListableBeanFactory beans;
    private final String name;

    public Database(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        List<String> all = namesOf(DataSource.class);
        if (all.isEmpty()) {
            throw new SetupException("Waybill keeps events in the application's database, and there is no DataSource."
                    + " Set spring.datasource.url, or turn Waybill off with waybill.enabled=false.");
        }
        List<String> marked =
                preferring(all, each -> beans.findAnnotationOnBean(each, WaybillDataSource.class, false) != null);
        List<String> best = preferring(marked, this::isPrimary);
        if (best.size() > 1) {
            throw new SetupException("Waybill cannot choose among the DataSources " + String.join(", ", best)
                    + ". Mark the one whose transactions publish events @WaybillDataSource or @Primary.");
        }
        name = best.get(0);
    }

    public String beanName() {
        return name;
    }

    /** Begins a node on this database, in its manager's transactions. */
    public WaybillBuilder builder() {
        DataSource pool = pool(beans.getBean(name, DataSource.class));
        requireOwnTarget(pool);
        List<String> suitable = new ArrayList<>(namesOf(PlatformTransactionManager.class));
        suitable.removeIf(each -> !pool.equals(poolOf(manager(each))));
        List<String> jta = new ArrayList<>(namesOf(PlatformTransactionManager.class));
        jta.removeIf(each -> manager(each).asJta() == null);
        boolean hasModule = ClassUtils.isPresent(JTA_MODULE, beans.getBeanClassLoader());
        if (!jta.isEmpty() && (suitable.isEmpty() || (hasModule && jta.stream().anyMatch(this::isPrimary)))) {
            if (!hasModule) {
                throw new SetupException("The transactions on the DataSource " + name + " are those of the JTA manager "
                        + jta.get(0) + ". Add the dependency dev.waybill:waybill-jta, so that Waybill can join them.");
            }
            PlatformTransactionManager chosen =
                    manager(only(preferring(jta, this::isPrimary))).asJta();
            return Waybill.builder(pool).transactionManager(SpringJta.on(Objects.requireNonNull(chosen), pool));
        }
        if (suitable.isEmpty()) {
            throw new SetupException("No transaction manager shares its connections to the DataSource " + name
                    + ". Declare a JdbcTransactionManager or a JpaTransactionManager for it.");
        }
        // JDBC joins a JPA transaction, but not the other way round.
        String chosen = only(preferring(
                preferring(suitable, this::isPrimary), each -> manager(each).isOrm()));
        return Waybill.builder(pool)
                .transactionManager(new SpringTransactions(
                        beans.getBean(chosen, PlatformTransactionManager.class),
                        Objects.requireNonNull(manager(chosen).dataSource())));
    }

    private static String only(List<String> managers) {
        if (managers.size() > 1) {
            throw new SetupException("Waybill cannot choose among the transaction managers "
                    + String.join(", ", managers) + ". Mark the one that listeners should run in @Primary.");
        }
        return managers.get(0);
    }

    private Manager manager(String beanName) {
        Object bean = beans.getBean(beanName);
        return new Manager(Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(bean), bean));
    }

    private static @Nullable DataSource poolOf(Manager manager) {
        DataSource dataSource = manager.dataSource();
        return dataSource == null ? null : pool(dataSource);
    }

    /** Waybill commits on the connections that it borrows, so it must never be lent the application's current one. */
    private static DataSource pool(DataSource dataSource) {
        if (dataSource instanceof TransactionAwareDataSourceProxy proxy) {
            return pool(Objects.requireNonNull(proxy.getTargetDataSource()));
        }
        try {
            // What is behind a router depends on the thread's tenant.
            if (dataSource.isWrapperFor(AbstractRoutingDataSource.class)
                    || !dataSource.isWrapperFor(TransactionAwareDataSourceProxy.class)) {
                return dataSource;
            }
            return pool(Objects.requireNonNull(
                    dataSource.unwrap(TransactionAwareDataSourceProxy.class).getTargetDataSource()));
        } catch (SQLException noWrapper) {
            return dataSource;
        }
    }

    /** A router passes the question to its target of the moment, and throws if it has none. */
    private void requireOwnTarget(DataSource pool) {
        try {
            pool.isWrapperFor(TransactionAwareDataSourceProxy.class);
        } catch (SQLException noWrapper) {
            // Then it is no router.
        } catch (IllegalStateException e) {
            throw new SetupException(
                    "The DataSource " + name + " leads nowhere for a thread without a tenant, and the node needs a"
                            + " database of its own. Give it a default target.",
                    e);
        }
    }

    private List<String> namesOf(Class<?> type) {
        List<String> names = new ArrayList<>(List.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type)));
        names.removeIf(each -> each.startsWith("scopedTarget."));
        return names;
    }

    private boolean isPrimary(String beanName) {
        return beans.containsBeanDefinition(beanName)
                && beans.getBeanDefinition(beanName).isPrimary();
    }

    private static List<String> preferring(List<String> names, Predicate<String> better) {
        List<String> preferred = names.stream().filter(better).toList();
        return preferred.isEmpty() ? names : preferred;
    }
}
