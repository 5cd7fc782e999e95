package dev.waybill.spring.tenants;

import dev.waybill.NewEvent;
import dev.waybill.TenantContext;
import dev.waybill.Waybill;
import dev.waybill.spring.WaybillListener;
import dev.waybill.spring.WaybillRetry;
import dev.waybill.spring.bank.Posted;
import dev.waybill.spring.testing.App;
import dev.waybill.spring.testing.Feature;
import dev.waybill.testing.TestDatabase;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.support.TransactionTemplate;

/** Ordinary listeners, which know nothing of tenants. They may run in groups, which must not mix tenants. */
final class Books {

    private Books() {}

    @AutoConfigurationPackage
    static class OnJpa {
        @PersistenceContext
        EntityManager entities;

        @WaybillListener(value = "books", lanes = "1", grouped = true, retry = @WaybillRetry(attempts = "1"))
        void book(Posted posted) {
            entities.persist(new Booking(posted.note()));
        }
    }

    static class OnJdbc {
        @Autowired
        JdbcClient jdbc;

        @WaybillListener(value = "books", lanes = "1", grouped = true, retry = @WaybillRetry(attempts = "1"))
        void book(Posted posted) {
            jdbc.sql("INSERT INTO booking (note) VALUES (?)")
                    .param(posted.note())
                    .update();
        }
    }

    static App onJpa(TestDatabase database, Class<?> resolver) {
        return App.on(database, OnJpa.class)
                .with(Feature.JPA)
                .properties("spring.jpa.properties.hibernate.tenant_identifier_resolver=" + resolver.getName());
    }

    /** In a transaction of its own. The note is also the event's id, and all events have one key. */
    static void post(ApplicationContext app, String tenant, String note) {
        TenantContext context = TenantContext.of(Tenants.CURRENT);
        context.set(tenant);
        try {
            app.getBean(TransactionTemplate.class)
                    .executeWithoutResult(status -> app.getBean(Waybill.class)
                            .publish(NewEvent.of(new Posted("account", note)).withId(note)));
        } finally {
            context.set(null);
        }
    }
}
