package dev.waybill.jta;

import static dev.waybill.jta.Narayana.MANAGER;
import static dev.waybill.jta.Narayana.REGISTRY;
import static dev.waybill.jta.Narayana.transactional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.PostPersist;
import jakarta.persistence.Table;
import jakarta.persistence.Transient;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.UserTransaction;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.hibernate.engine.transaction.jta.platform.internal.AbstractJtaPlatform;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Hibernate flushes in a callback of its own, which Quarkus' registry puts after all others. */
class HibernateTest extends OnEachEngine {

    @Entity
    @Table(name = "note")
    static class Note {
        @Id
        String id;

        @Transient
        Narayana.Work atFlush;

        Note() {}

        Note(String id, Narayana.Work atFlush) {
            this.id = id;
            this.atFlush = atFlush;
        }

        @PostPersist
        void flushed() {
            try {
                atFlush.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private SessionFactory sessions;

    @BeforeEach
    void startHibernate() {
        Configuration configuration = new Configuration()
                .addAnnotatedClass(Note.class)
                .setProperty("hibernate.transaction.coordinator_class", "jta")
                .setProperty("hibernate.current_session_context_class", "jta")
                .setProperty("hibernate.xml_mapping_enabled", "false");
        configuration.getProperties().put("hibernate.connection.datasource", pool);
        configuration.getProperties().put("hibernate.transaction.jta.platform", new AbstractJtaPlatform() {
            @Override
            protected TransactionManager locateTransactionManager() {
                return MANAGER;
            }

            @Override
            protected UserTransaction locateUserTransaction() {
                return com.arjuna.ats.jta.UserTransaction.userTransaction();
            }

            @Override
            public void registerSynchronization(Synchronization synchronization) {
                REGISTRY.registerInterposedSynchronization(synchronization);
            }
        });
        sessions = closing(configuration.buildSessionFactory());
    }

    @Test
    void theFlushPrecedesWaybillsLastStepInAPublisherAndInAListener() throws Exception {
        List<String> writtenAtFlush = new CopyOnWriteArrayList<>();
        listen((event, tx) -> {
            service(event.payload());
            if (event.payload().equals("published")) {
                // The first attempt's flush fails, on the publisher's row.
                String id = event.attempt() == 1 ? "publisher's" : "listener's";
                sessions.getCurrentSession().persist(new Note(id, () -> waybill.publish(event("listener's flush"))));
            }
        });

        transactional(() -> {
            waybill.publish(event("published"));
            sessions.getCurrentSession().persist(new Note("publisher's", () -> {
                try (Connection own = pool.getConnection()) {
                    writtenAtFlush.addAll(Jdbc.rows(own, "SELECT count(*) FROM waybill_outbox WHERE type = ?", type));
                }
                waybill.publish(event("publisher's flush"));
            }));
        });

        Wait.until(() -> effects().contains("listener's flush"));
        assertEffects("published", "publisher's flush", "listener's flush");
        assertThat(db.rows("SELECT id FROM note")).containsExactlyInAnyOrder("publisher's", "listener's");
        assertThat(writtenAtFlush).containsExactly("0");
        assertThat(poolWarnings).isEmpty();
    }
}
