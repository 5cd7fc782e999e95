package dev.waybill.bench.database;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Waybill;
import dev.waybill.bench.work.Payment;
import dev.waybill.bench.worker.Run;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.DriverLogin;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** Copies of a migrated PostgreSQL database, and a small pool for each. The databases go with the arena. */
public final class TenantPools implements AutoCloseable {

    private static final int POOL_SIZE = 2;

    private final Arena arena;
    private final List<String> databases = new ArrayList<>();
    private final List<HikariDataSource> pools = new ArrayList<>();

    /** Or each pool would keep a thread. */
    private final ScheduledExecutorService housekeeper = Executors.newSingleThreadScheduledExecutor();

    public TenantPools(Arena arena, int count) throws SQLException {
        this.arena = arena;
        if (!arena.server.isPostgres()) {
            throw CommandFailure.usage("The measure databases runs on PostgreSQL only.");
        }
        int needed = POOL_SIZE * count + 2 * Run.POOL_SIZE;
        if (arena.number("SHOW max_connections") < needed) {
            throw CommandFailure.usage(count + " databases need max_connections=" + needed
                    + ". Raise that on a server that --url names, or lower --tenant-databases.");
        }
        String template = arena.createDatabase("template0");
        DataSource source = source(template, arena.server.login());
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            arena.dialect.createSchema(connection, arena.schema);
            statement.execute(arena.dialect.enterSchema(arena.schema));
            statement.execute(String.join(";", arena.dialect.createTables()));
        }
        Waybill.builder(source)
                .schema(arena.schema)
                .source(Payment.SOURCE)
                .publishOnly()
                .start()
                .close();
        while (databases.size() < count) {
            databases.add(arena.createDatabase(template));
        }
    }

    /** A pool for the copy with this index, which connects only when it is asked for a connection. */
    public DataSource open(int index, DriverLogin login) {
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(source(databases.get(index), login));
        pool.setMaximumPoolSize(POOL_SIZE);
        pool.setMinimumIdle(0);
        pool.setIdleTimeout(10_000);
        pool.setScheduledExecutor(housekeeper);
        pool.setConnectionInitSql(arena.dialect.enterSchema(arena.schema));
        pools.add(pool);
        return pool;
    }

    @Override
    public void close() {
        pools.forEach(HikariDataSource::close);
        housekeeper.shutdownNow();
    }

    private static DataSource source(String database, DriverLogin login) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(login.url());
        source.setDatabaseName(database);
        source.setUser(login.user());
        source.setPassword(login.password());
        return source;
    }
}
