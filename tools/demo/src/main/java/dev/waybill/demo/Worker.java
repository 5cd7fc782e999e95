package dev.waybill.demo;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.cli.Database;
import dev.waybill.cli.ErrorLine;
import dev.waybill.cli.ExitStatus;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One application process. Its clerks do business while its node delivers anyone's events. It does not expect a kill. */
public final class Worker {

    private static final int CLERKS = 2;
    private static final int POOL_SIZE = 10;
    private static final Duration STOP_DEADLINE = Duration.ofSeconds(3);

    private final Application application;
    private final TaskQueue tasks;
    private final Workload workload;

    private Worker(Application application, TaskQueue tasks, Workload workload) {
        this.tasks = tasks;
        this.application = application;
        this.workload = workload;
    }

    static ProcessBuilder command(DemoSchema schema, String client, Settings settings) {
        List<String> command =
                Jvm.command(Jvm.classPath(), List.of("-Dorg.slf4j.simpleLogger.defaultLogLevel=off"), Worker.class);
        command.addAll(List.of(schema.name(), client));
        command.addAll(settings.asArguments());
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(schema.database().asEnvironment());
        return builder;
    }

    public static void main(String[] arguments) {
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> giveUp(error));
        CompletableFuture<Void> dismissed = Jvm.dismissal();
        // With the director dead, nobody else would end a worker that is stuck on the database.
        Jvm.inBackground(() -> {
            dismissed.join();
            CompletableFuture.delayedExecutor(STOP_DEADLINE.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(() -> Runtime.getRuntime().halt(ExitStatus.FAILED));
        });

        String schema = arguments[0];
        String client = arguments[1];
        Settings settings = Settings.fromArguments(List.of(arguments).subList(2, arguments.length));
        Database database = Database.from(null, System.getenv()).orElseThrow();
        try (HikariDataSource pool = Pools.of(database, schema, client, POOL_SIZE);
                Application application = settings.naive()
                        ? new NaiveApplication(pool)
                        : OutboxApplication.start(pool, schema, settings.kills())) {
            new Worker(application, new TaskQueue(Dialect.of(database), client), settings.workload())
                    .workUntil(dismissed);
        } catch (InterruptedException e) {
            giveUp(e);
        }
    }

    private void workUntil(CompletableFuture<Void> dismissed) throws InterruptedException {
        System.out.println(Child.READY);
        List<Thread> clerks = Stream.generate(() -> Jvm.inBackground(() -> clerk(dismissed)))
                .limit(CLERKS)
                .toList();
        for (Thread clerk : clerks) {
            clerk.join();
        }
    }

    private void clerk(CompletableFuture<Void> dismissed) {
        try {
            while (!dismissed.isDone()) {
                if (!application.transact(tx -> tasks.doNext(tx, workload))) {
                    // A task comes back when the worker that held it is killed.
                    Thread.sleep(100);
                }
            }
        } catch (Exception e) {
            giveUp(e);
        }
    }

    private static void giveUp(Throwable error) {
        System.out.println(Child.GIVING_UP + ErrorLine.of(error));
        Runtime.getRuntime().halt(ExitStatus.FAILED);
    }
}
