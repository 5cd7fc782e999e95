package dev.waybill.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A private PostgreSQL. The tests of one JVM share one. */
public final class PostgresServer implements DatabaseServer {

    /** Only the server is ever crashed, not the machine, so nothing is lost without fsync. */
    private static final String SETTINGS =
            "-c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off -c max_connections=200"
                    + " -c track_commit_timestamp=on -c wal_level=logical";

    private static @Nullable PostgresServer shared;

    private final Path bin = Programs.locate("WAYBILL_TEST_POSTGRES");
    private final Path directory = Programs.newServerDirectory("postgres");
    private final int port = Programs.freePort();
    private final AtomicInteger databases = new AtomicInteger();
    private final Map<Preparation, String> templates = new ConcurrentHashMap<>();
    private volatile boolean running;
    private volatile String overrides = "";
    private @Nullable Connection creator;

    PostgresServer() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
    }

    /** One that no other test uses. */
    public static PostgresServer unshared() {
        PostgresServer server = new PostgresServer();
        Programs.initialise(
                server.data(),
                "postgres",
                () -> server.run(
                        "initdb",
                        "-D",
                        "data",
                        "-U",
                        "postgres",
                        "-A",
                        "trust",
                        "-E",
                        "UTF8",
                        "--locale=C",
                        "--no-sync"));
        server.start();
        return server;
    }

    public static synchronized PostgresServer shared() {
        if (shared == null) {
            shared = unshared();
        }
        return shared;
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public TestDatabase newDatabase() {
        return newDatabase("");
    }

    @Override
    public TestDatabase newDatabase(Preparation preparation) {
        return newDatabase("TEMPLATE " + templates.computeIfAbsent(preparation, this::prepare));
    }

    /** With options for CREATE DATABASE. */
    public TestDatabase newDatabase(String options) {
        String name = "test" + databases.incrementAndGet();
        createOrDrop("CREATE DATABASE " + name + " " + options);
        return new TestDatabase(this, name);
    }

    @Override
    public String url(String database, int through) {
        return "jdbc:postgresql://127.0.0.1:" + through + "/" + database + "?user=postgres&sslmode=disable";
    }

    @Override
    public void drop(String database) {
        createOrDrop("DROP DATABASE " + database + " WITH (FORCE)");
    }

    @Override
    public void crash() {
        if (running) {
            run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop");
            running = false;
        }
    }

    @Override
    public void start() {
        if (!running) {
            run(
                    "pg_ctl",
                    "-D",
                    "data",
                    "-l",
                    "server.log",
                    "-o",
                    "-p " + port + " " + SETTINGS + (Programs.durable() ? " -c fsync=on" : "") + overrides,
                    "-w",
                    "start");
            running = true;
        }
    }

    @Override
    public Replica newReplica() throws IOException {
        return new PostgresReplica(this);
    }

    /** Starts again with these settings, each as name=value, over the usual ones. */
    public void restartWith(String... settings) {
        run("pg_ctl", "-D", "data", "-m", "fast", "-w", "stop");
        running = false;
        startWith(settings);
    }

    void startWith(String... settings) {
        overrides = settings.length == 0 ? "" : " -c " + String.join(" -c ", settings);
        start();
    }

    /** A new database, made from a dump of this one. */
    public TestDatabase dumpAndRestore(TestDatabase original) {
        return copy(original, "--no-publications");
    }

    /** A new database with this one's tables and functions, and no rows. */
    public TestDatabase copySchema(TestDatabase original) {
        return copy(original, "--schema-only");
    }

    private TestDatabase copy(TestDatabase original, String option) {
        TestDatabase copy = newDatabase();
        String address = "postgresql://postgres@127.0.0.1:" + port + "/";
        run("pg_dump", option, "-Fc", "-f", "backup", "-d", address + original.name());
        run("pg_restore", "--exit-on-error", "-d", address + copy.name(), "backup");
        return copy;
    }

    /** Runs SQL outside the tests' databases. */
    public void administer(String sql) {
        try (Connection connection = DriverManager.getConnection(url("postgres", port));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    Path data() {
        return directory.resolve("data");
    }

    /** In one lasting session, because a new one would have to map every shared buffer that the copy touches. */
    private void createOrDrop(String sql) {
        synchronized (databases) {
            try {
                if (creator == null || !creator.isValid(0)) {
                    creator = DriverManager.getConnection(url("postgres", port));
                }
                Jdbc.execute(creator, sql);
            } catch (SQLException e) {
                throw new IllegalStateException(sql, e);
            }
        }
    }

    private String prepare(Preparation preparation) {
        String name = "template" + (databases.incrementAndGet() + 1);
        administer("CREATE DATABASE " + name);
        try (TestDatabase database = new TestDatabase(this, name, () -> {})) {
            preparation.applyTo(database);
        }
        return name;
    }

    void run(String program, String... arguments) {
        Programs.run(Programs.asServerUser(directory, bin.resolve(program), arguments));
    }

    synchronized void remove() {
        crash();
        Programs.delete(directory);
    }
}
