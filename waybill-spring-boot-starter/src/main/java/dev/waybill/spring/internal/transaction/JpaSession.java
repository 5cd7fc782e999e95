package dev.waybill.spring.internal.transaction;

import jakarta.persistence.EntityManager;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.util.ReflectionUtils;

/** The starter's only use of JPA, which an application need not have. */
final class JpaSession {

    private static final String PUBLISHED = "dev.waybill.published";

    private final EntityManager entities;

    private JpaSession(EntityManager entities) {
        this.entities = entities;
    }

    static @Nullable JpaSession in(@Nullable Object resource) {
        return resource instanceof EntityManagerHolder holder ? new JpaSession(holder.getEntityManager()) : null;
    }

    /** The same for each view of one persistence context. */
    Object identity() {
        return entities;
    }

    boolean flushesAtCommit() {
        return !"MANUAL".equals(String.valueOf(entities.getProperties().get("org.hibernate.flushMode")));
    }

    /** JPA has no call for this. Hibernate 6 and 7 have the same one, and other providers give none. */
    List<Object> managedEntities() {
        Object provider = entities.getDelegate();
        Method getContext = ReflectionUtils.findMethod(provider.getClass(), "getPersistenceContextInternal");
        if (getContext == null) {
            return List.of();
        }
        try {
            Object entries = getContext
                    .getReturnType()
                    .getMethod("reentrantSafeEntityEntries")
                    .invoke(getContext.invoke(provider));
            return Arrays.stream((Map.Entry<?, ?>[]) entries)
                    .<Object>map(Map.Entry::getKey)
                    .toList();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Waybill cannot list the entities of this version of Hibernate.", e);
        }
    }

    /** The event objects that were published in it. They are kept with it, since an open view outlasts a transaction. */
    @SuppressWarnings("unchecked")
    Set<Object> published() {
        Set<Object> published = (Set<Object>) entities.getProperties().get(PUBLISHED);
        if (published == null) {
            published = Collections.newSetFromMap(new IdentityHashMap<>());
            entities.setProperty(PUBLISHED, published);
        }
        return published;
    }

    void rollBack() {
        if (isInTransaction()) {
            entities.getTransaction().rollback();
        }
    }

    boolean isInTransaction() {
        return entities.isOpen() && entities.getTransaction().isActive();
    }
}
