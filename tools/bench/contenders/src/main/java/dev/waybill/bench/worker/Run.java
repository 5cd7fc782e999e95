package dev.waybill.bench.worker;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.bench.contenders.Contender;
import dev.waybill.bench.contenders.Kit;
import dev.waybill.bench.work.Business;
import dev.waybill.bench.work.Journal;
import dev.waybill.bench.work.Load;
import dev.waybill.bench.work.Payment;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** One contender on one schema, with a pool that is the same for all. */
public final class Run {

    public static final int POOL_SIZE = 20;

    private static final int FLOOR_GROUP = 200;
    private static final int BACKLOG_GROUP = 1000;

    private final boolean isFloor;
    private final Payment.Shape shape;
    private final Journal journal;
    private final HikariDataSource pool;
    private final Contender contender;
    private final String settings;

    Run(Request.Open open) throws SQLException {
        isFloor = open.entrant().isFloor();
        shape = open.job().shape();
        journal = new Journal(open.job().contended());
        pool = fullPool(open);
        contender = Contender.open(open.entrant(), new Kit(pool, open.schema(), journal, open.job(), open.threads()));
        settings = contender.settings();
    }

    String settings() {
        return settings;
    }

    long posted() {
        return journal.calls();
    }

    void deliver() {
        contender.deliver();
    }

    void delay(long millis) {
        journal.delay(millis);
    }

    void pay(Load load) throws Exception {
        load.run(number -> {
            Payment payment = shape.payment(number);
            contender.publish(payment::record, List.of(payment));
        });
    }

    /** The floor has nowhere to keep a backlog, so this is its drain. For the others, one thread keeps the order. */
    void backlog(int events) throws Exception {
        if (isFloor) {
            new Load(0, (events + FLOOR_GROUP - 1) / FLOOR_GROUP, 0)
                    .run(group -> publish(group * FLOOR_GROUP, Math.min(events, (group + 1) * FLOOR_GROUP)));
            return;
        }
        for (int from = 0; from < events; from += BACKLOG_GROUP) {
            publish(from, Math.min(events, from + BACKLOG_GROUP));
        }
    }

    void close() {
        try (pool) {
            contender.close();
        }
    }

    private void publish(int from, int to) throws Exception {
        contender.publish(Business.NONE, shape.payments(from, to));
    }

    /** Every connection is made before the run. */
    private static HikariDataSource fullPool(Request.Open open) throws SQLException {
        Request.Login login = open.login();
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(login.url());
        config.setUsername(login.user().isEmpty() ? null : login.user());
        config.setPassword(login.password().isEmpty() ? null : login.password());
        config.addDataSourceProperty("socketFactory", CountingSockets.class.getName());
        config.setConnectionInitSql(open.session());
        config.setMaximumPoolSize(POOL_SIZE);
        // Left to fill itself, the pool pauses after each connection.
        config.setMinimumIdle(0);
        HikariDataSource pool = new HikariDataSource(config);
        List<Connection> all = new ArrayList<>();
        while (all.size() < POOL_SIZE) {
            all.add(pool.getConnection());
        }
        for (Connection connection : all) {
            connection.close();
        }
        return pool;
    }
}
