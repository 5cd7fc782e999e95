package dev.waybill.spring.internal.transaction;

import jakarta.persistence.EntityManager;
import org.jspecify.annotations.Nullable;
import org.springframework.orm.jpa.EntityManagerHolder;

/** The starter's only use of JPA, which an application need not have. */
final class JpaSession {

    private final EntityManager entities;

    private JpaSession(EntityManager entities) {
        this.entities = entities;
    }

    static @Nullable JpaSession in(@Nullable Object resource) {
        return resource instanceof EntityManagerHolder holder ? new JpaSession(holder.getEntityManager()) : null;
    }

    boolean flushesAtCommit() {
        return !"MANUAL".equals(String.valueOf(entities.getProperties().get("org.hibernate.flushMode")));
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
