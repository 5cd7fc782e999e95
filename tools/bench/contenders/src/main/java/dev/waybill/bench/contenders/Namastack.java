package dev.waybill.bench.contenders;

import dev.waybill.bench.contenders.SpringApp.Part;
import dev.waybill.bench.work.Business;
import dev.waybill.bench.work.Payment;
import io.namastack.outbox.Outbox;
import io.namastack.outbox.OutboxProcessingScheduler;
import io.namastack.outbox.handler.OutboxRecordMetadata;
import io.namastack.outbox.handler.OutboxTypedHandler;
import io.namastack.outbox.partition.PartitionCoordinator;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.springframework.context.ConfigurableApplicationContext;

/** namastack outbox. It polls, keeps each key in order, and completes a record after its handler has committed. */
public final class Namastack implements Contender {

    private final Duration poll;
    private final ConfigurableApplicationContext app;
    private final SpringTransactions transactions;
    private final Outbox outbox;

    /** The listener. */
    public static final class Posting implements OutboxTypedHandler<Payment> {

        private final Kit kit;

        Posting(Kit kit) {
            this.kit = kit;
        }

        @Override
        public void handle(Payment payment, OutboxRecordMetadata metadata) {
            kit.journal().postAlone(kit.pool(), payment);
        }
    }

    Namastack(Kit kit, Duration poll) {
        this.poll = poll;
        app = SpringApp.start(
                kit,
                Set.of(Part.NAMASTACK),
                Map.of(
                        "namastack.outbox.polling.batch-size",
                        800,
                        "namastack.outbox.polling.fixed.interval",
                        poll.toString(),
                        "namastack.outbox.processing.delete-completed-records",
                        true,
                        "namastack.outbox.processing.executor-core-pool-size",
                        kit.threads(),
                        "namastack.outbox.processing.executor-max-pool-size",
                        kit.threads(),
                        "namastack.outbox.multicaster.enabled",
                        false),
                beans -> beans.registerBean(Posting.class, () -> new Posting(kit)));
        transactions = new SpringTransactions(kit.pool());
        outbox = app.getBean(Outbox.class);
        app.getBean(OutboxProcessingScheduler.class).stop();
        awaitPartitions();
    }

    /** It takes them in the background, and that is no part of a run. */
    private void awaitPartitions() {
        long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
        PartitionCoordinator coordinator = app.getBean(PartitionCoordinator.class);
        while (coordinator.getAssignedPartitionNumbers().isEmpty()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("namastack took no partitions within a minute.");
            }
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
    }

    @Override
    public String settings() {
        return Kit.jarOf(OutboxProcessingScheduler.class) + "; a poll every " + poll.toMillis()
                + " ms; batches of 800 keys; completed records deleted";
    }

    @Override
    public void publish(Business business, List<Payment> events) {
        transactions.run(business, () -> events.forEach(payment -> outbox.schedule(payment, payment.account())));
    }

    @Override
    public void deliver() {
        app.getBean(OutboxProcessingScheduler.class).start();
    }

    @Override
    public void close() {
        app.close();
    }
}
