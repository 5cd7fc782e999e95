package dev.waybill.bench.contenders;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.serializer.JacksonSerializer;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import dev.waybill.bench.work.Business;
import dev.waybill.bench.work.Payment;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/** db-scheduler, with a one-time task for each event. It keeps no order, and deletes a task after it has run. */
final class DbScheduler implements Contender {

    /** Without the index on priority, which only slows a scheduler that has none. */
    private static final String TABLE = """
            CREATE TABLE scheduled_tasks (
                task_name text NOT NULL, task_instance text NOT NULL, task_data bytea,
                execution_time timestamptz NOT NULL, picked boolean NOT NULL, picked_by text,
                last_success timestamptz, last_failure timestamptz, consecutive_failures int,
                last_heartbeat timestamptz, version bigint NOT NULL, priority smallint,
                PRIMARY KEY (task_name, task_instance));
            CREATE INDEX ON scheduled_tasks (execution_time);
            CREATE INDEX ON scheduled_tasks (last_heartbeat)""";

    private final OneTimeTask<Payment> task;
    private final Scheduler scheduler;
    private final SpringTransactions transactions;

    DbScheduler(Kit kit) {
        new JdbcTemplate(kit.pool()).execute(TABLE);
        task = Tasks.oneTime("post", Payment.class)
                .execute((instance, context) -> kit.journal().postAlone(kit.pool(), instance.getData()));
        scheduler = Scheduler.create(new TransactionAwareDataSourceProxy(kit.pool()), task)
                .threads(kit.threads())
                .pollUsingLockAndFetch(4, 20)
                .pollingInterval(Duration.ofMillis(100))
                .serializer(new JacksonSerializer(new ObjectMapper()))
                .build();
        transactions = new SpringTransactions(kit.pool());
    }

    @Override
    public String settings() {
        return Kit.jarOf(Scheduler.class)
                + "; lock-and-fetch of 4 to 20 tasks per thread; a check after each commit, and every 100 ms";
    }

    /** As a batch even if it is one, which spares the query for an existing task. */
    @Override
    public void publish(Business business, List<Payment> events) {
        List<TaskInstance<?>> instances = events.stream()
                .<TaskInstance<?>>map(payment -> task.instance(String.valueOf(payment.id()), payment))
                .toList();
        transactions.run(business, () -> scheduler.scheduleBatch(instances, Instant.now()));
        scheduler.triggerCheckForDueExecutions();
    }

    @Override
    public void deliver() {
        scheduler.start();
    }

    @Override
    public void close() {
        scheduler.stop();
    }
}
