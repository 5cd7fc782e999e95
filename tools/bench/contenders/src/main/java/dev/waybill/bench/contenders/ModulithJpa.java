package dev.waybill.bench.contenders;

import dev.waybill.bench.contenders.SpringApp.Part;
import dev.waybill.bench.work.Business;
import dev.waybill.bench.work.Payment;
import java.util.List;
import java.util.Set;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.modulith.events.IncompleteEventPublications;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionalEventListener;

/** Spring Modulith with its JPA registry, in an application that uses JPA. */
public final class ModulithJpa implements Contender {

    /** The JPA registry makes no table, and one that Hibernate made would lack the indexes of the JDBC registry's. */
    private static final String TABLE = "org/springframework/modulith/events/jdbc/schemas/v2/schema-postgresql.sql";

    private final ListenerThreads threads;
    private final ConfigurableApplicationContext app;
    private final Entities entities;

    /** An {@code @ApplicationModuleListener}, spelt out so that it can name its executor. */
    public static class Posting {

        private final Entities entities;

        Posting(Entities entities) {
            this.entities = entities;
        }

        @Async(Modulith.EXECUTOR)
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        @TransactionalEventListener
        public void on(Payment payment) {
            entities.post(payment);
        }
    }

    ModulithJpa(Kit kit) {
        new ResourceDatabasePopulator(new ClassPathResource(TABLE)).execute(kit.pool());
        threads = new ListenerThreads(kit.threads());
        app = SpringApp.start(
                kit, Set.of(Part.MODULITH, Part.MODULITH_JPA, Part.HIBERNATE), Modulith.DELETE_COMPLETED, beans -> {
                    Entities.register(beans, kit);
                    beans.registerBean(Modulith.EXECUTOR, ListenerThreads.class, () -> threads);
                    beans.registerBean(Posting.class, () -> new Posting(beans.getBean(Entities.class)));
                });
        entities = app.getBean(Entities.class);
    }

    @Override
    public String settings() {
        return Entities.settings() + "; " + Kit.jarOf(IncompleteEventPublications.class)
                + " with JPA; completion mode DELETE; a fixed pool";
    }

    /** The business is an entity for each payment, in place of the SQL. */
    @Override
    public void publish(Business business, List<Payment> events) {
        entities.pay(events, app::publishEvent);
    }

    @Override
    public void deliver() {
        threads.open();
        app.getBean(IncompleteEventPublications.class).resubmitIncompletePublications(publication -> true);
    }

    @Override
    public void close() {
        threads.finish();
        app.close();
    }
}
