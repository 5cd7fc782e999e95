package dev.waybill.bench.contenders;

import dev.waybill.bench.contenders.SpringApp.Part;
import dev.waybill.bench.work.Business;
import dev.waybill.bench.work.Payment;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.modulith.events.IncompleteEventPublications;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.event.TransactionalEventListener;

/** Spring Modulith's event publication registry. It keeps no order, and completes a publication after the listener. */
public final class Modulith implements Contender {

    static final String EXECUTOR = "listenerThreads";
    static final Map<String, Object> DELETE_COMPLETED = Map.of("spring.modulith.events.completion-mode", "DELETE");

    private final ListenerThreads threads;
    private final ConfigurableApplicationContext app;
    private final SpringTransactions transactions;

    /** An {@code @ApplicationModuleListener} but for its transaction, which one insert does not need. */
    public static class Posting {

        private final Kit kit;

        Posting(Kit kit) {
            this.kit = kit;
        }

        @Async(EXECUTOR)
        @TransactionalEventListener
        public void on(Payment payment) {
            kit.journal().postAlone(kit.pool(), payment);
        }
    }

    Modulith(Kit kit) {
        threads = new ListenerThreads(kit.threads());
        app = SpringApp.start(kit, Set.of(Part.MODULITH, Part.MODULITH_JDBC), DELETE_COMPLETED, beans -> {
            beans.registerBean(EXECUTOR, ListenerThreads.class, () -> threads);
            beans.registerBean(Posting.class, () -> new Posting(kit));
        });
        transactions = new SpringTransactions(kit.pool());
    }

    @Override
    public String settings() {
        return Kit.jarOf(IncompleteEventPublications.class)
                + " with JDBC; completion mode DELETE; a fixed pool; a backlog is resubmitted";
    }

    @Override
    public void publish(Business business, List<Payment> events) {
        transactions.run(business, () -> events.forEach(app::publishEvent));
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
