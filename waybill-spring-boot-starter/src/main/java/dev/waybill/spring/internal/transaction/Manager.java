package dev.waybill.spring.internal.transaction;

import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.support.ResourceTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** What Waybill must know about one of Spring's transaction managers. */
final class Manager {

    private static final boolean HAS_JPA =
            ClassUtils.isPresent("org.springframework.orm.jpa.EntityManagerHolder", Manager.class.getClassLoader())
                    && ClassUtils.isPresent("jakarta.persistence.EntityManager", Manager.class.getClassLoader());

    private static final boolean HAS_JTA =
            ClassUtils.isPresent("jakarta.transaction.TransactionManager", Manager.class.getClassLoader());

    private final Object manager;
    /** The managers for JDBC, JPA and Hibernate all have it, though no interface declares it. */
    private final @Nullable Method getDataSource;

    Manager(Object manager) {
        this.manager = manager;
        this.getDataSource = BeanUtils.findMethod(manager.getClass(), "getDataSource");
    }

    /** What it binds its connections under, or null if it has none to share. */
    @Nullable
    DataSource dataSource() {
        return getDataSource != null && ReflectionUtils.invokeMethod(getDataSource, manager) instanceof DataSource found
                ? found
                : null;
    }

    /** Itself, if it is a manager of JTA transactions. */
    @Nullable
    PlatformTransactionManager asJta() {
        return HAS_JTA && manager instanceof JtaTransactionManager ? (PlatformTransactionManager) manager : null;
    }

    /** The persistence contexts that take part in this thread's transaction, whoever manages it. */
    static List<JpaSession> boundSessions() {
        return !HAS_JPA
                ? List.of()
                : TransactionSynchronizationManager.getResourceMap().values().stream()
                        .flatMap(resource -> Stream.ofNullable(JpaSession.in(resource)))
                        .toList();
    }

    boolean isOrm() {
        return manager instanceof ResourceTransactionManager managing
                && !(managing.getResourceFactory() instanceof DataSource);
    }

    /** The persistence context of this thread's transaction, if it has one. */
    @Nullable
    JpaSession session() {
        return HAS_JPA && manager instanceof ResourceTransactionManager managing
                ? JpaSession.in(TransactionSynchronizationManager.getResource(managing.getResourceFactory()))
                : null;
    }
}
