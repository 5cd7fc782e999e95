package dev.waybill.crashtest.workload;

import dev.waybill.ExternalListener;
import dev.waybill.Listener;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import javax.sql.DataSource;

/** The shop or billing on the builder and JDBC. */
final class PlainApplication implements Application {

    private final NodeSettings settings;
    private final Services services;
    private final DataSource pool;
    private final Waybill waybill;

    PlainApplication(NodeSettings settings, Services services, DataSource pool) {
        this.settings = settings;
        this.services = services;
        this.pool = pool;
        WaybillBuilder builder = Waybill.builder(pool);
        services.configure(builder);
        if (settings.billing()) {
            builder.listener(batch("billing"));
        } else {
            builder.listener(batch("batch"))
                    .listener(oneByOne("single"))
                    .listener(oneByOne("capped").lanes(Services.CAP))
                    .listener(oneByOne("grouped").grouped())
                    .listener(external());
        }
        waybill = builder.start();
    }

    @Override
    public Waybill waybill() {
        return waybill;
    }

    /** Half of the transactions are the library's and half the application's. */
    @Override
    public void inTransaction(Work work) throws Exception {
        if (ThreadLocalRandom.current().nextBoolean()) {
            waybill.inTransaction(tx -> work.run(tx.connection(), tx::publishAll));
            return;
        }
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            work.run(connection, events -> waybill.publishAll(connection, events));
            connection.commit();
        }
    }

    @Override
    public void close() {
        waybill.close();
    }

    private Listener batch(String name) {
        Books books = new Books(name, settings.url());
        return services.timed(Listener.named(name))
                .onBatch(
                        "entry.*",
                        String.class,
                        (events, tx) -> services.applyBatch(events, tx, () -> books.post(tx.connection(), events)));
    }

    private Listener oneByOne(String name) {
        Books books = new Books(name, settings.url());
        Listener listener = services.timed(Listener.named(name));
        for (String type : Route.typesOf(name)) {
            listener = listener.on(
                    type,
                    String.class,
                    (event, tx) -> services.apply(event, tx, () -> books.post(tx.connection(), List.of(event))));
        }
        return listener;
    }

    private ExternalListener external() {
        ExternalListener listener = services.timed(ExternalListener.named("external"));
        for (String type : Route.typesOf("external")) {
            listener = listener.on(type, String.class, services::call);
        }
        return settings.timeoutSeconds() == 0
                ? listener
                : listener.lease(Duration.ofSeconds(settings.timeoutSeconds()));
    }
}
