package dev.waybill.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A private MySQL or MariaDB, with a binlog and a root without a password. The tests of one JVM share one of each. */
public final class MySqlServer implements DatabaseServer {
    /** A maker of a server and of a JDBC driver. */
    public enum Brand {
        MYSQL,
        MARIADB;

        public Brand other() {
            return this == MYSQL ? MARIADB : MYSQL;
        }
    }

    private static final Map<Brand, MySqlServer> SHARED = new EnumMap<>(Brand.class);
    private static final int NO_SUCH_THREAD = 1094;

    /** Only the server is ever crashed, not the machine, so nothing is lost without fsync. */
    private static final List<String> SETTINGS = List.of(
            "--bind-address=127.0.0.1",
            "--skip-name-resolve",
            "--socket=server.sock",
            "--max-connections=300",
            "--max-allowed-packet=64M",
            "--innodb-buffer-pool-size=256M",
            "--innodb-flush-log-at-trx-commit=2",
            "--innodb-use-native-aio=0",
            // The server has two cores to share with many others, so spinning only keeps the lock's holder waiting.
            "--innodb-sync-spin-loops=0",
            "--performance-schema=OFF",
            "--log-bin=binlog",
            "--max-binlog-size=16M",
            "--binlog-format=ROW",
            "--sync-binlog=0",
            "--server-id=1");

    private static final List<String> DURABLE_SETTINGS = List.of(
            "--innodb-flush-log-at-trx-commit=1",
            "--sync-binlog=1",
            "--innodb-doublewrite=ON",
            "--innodb-sync-spin-loops=30",
            "--loose-innodb-log-writer-threads=ON",
            "--innodb-buffer-pool-size=1G");

    private final Brand brand;
    private final Path home;
    private final Path directory;
    private final int port = Programs.freePort();
    private final AtomicInteger databases = new AtomicInteger();
    private final AtomicInteger starts = new AtomicInteger();
    private final Map<Preparation, MySqlCopies> copies = new ConcurrentHashMap<>();
    private volatile @Nullable Process process;
    private volatile List<String> overrides = List.of();

    MySqlServer(Brand brand) {
        this.brand = brand;
        this.home = Programs.locate("WAYBILL_TEST_" + brand);
        this.directory = Programs.newServerDirectory(brand == Brand.MYSQL ? "mysql" : "mariadb");
        Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
    }

    public static MySqlServer mysql() {
        return shared(Brand.MYSQL);
    }

    public static MySqlServer mariadb() {
        return shared(Brand.MARIADB);
    }

    public static synchronized MySqlServer shared(Brand brand) {
        return SHARED.computeIfAbsent(brand, MySqlServer::unshared);
    }

    /** One that no other test uses. */
    public static MySqlServer unshared(Brand brand) {
        MySqlServer server = new MySqlServer(brand);
        server.initialise();
        server.start();
        return server;
    }

    public Brand brand() {
        return brand;
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public TestDatabase newDatabase() {
        return new TestDatabase(this, create());
    }

    @Override
    public TestDatabase newDatabase(Preparation preparation) {
        return copies.computeIfAbsent(preparation, each -> new MySqlCopies(this, each))
                .next();
    }

    /** With the server's own driver, or with the other one if {@code waybill.otherDriver} is set. */
    @Override
    public String url(String database, int through) {
        return url(Boolean.getBoolean("waybill.otherDriver") ? brand.other() : brand, database, through)
                + "&useLocalSessionState=true";
    }

    public String url(Brand driver, String database, int through) {
        return (driver == Brand.MYSQL ? "jdbc:mysql" : "jdbc:mariadb") + "://127.0.0.1:" + through + "/" + database
                + "?user=root&allowPublicKeyRetrieval=true&sslMode=" + (driver == Brand.MYSQL ? "DISABLED" : "disable");
    }

    @Override
    public void drop(String database) {
        disconnect(database);
        administer("DROP DATABASE " + database);
    }

    /** Ends a session, if it is still there. */
    public void kill(String id) {
        try {
            administer("KILL " + id);
        } catch (IllegalStateException e) {
            if (!(e.getCause() instanceof SQLException cause) || cause.getErrorCode() != NO_SUCH_THREAD) {
                throw e;
            }
        }
    }

    @Override
    public void crash() {
        Process running = process;
        if (running != null) {
            running.destroyForcibly().onExit().join();
            process = null;
        }
    }

    @Override
    public void start() {
        if (process != null) {
            return;
        }
        List<String> arguments = new ArrayList<>(SETTINGS);
        arguments.add("--port=" + port);
        arguments.addAll(
                brand == Brand.MYSQL
                        ? List.of(
                                "--mysqlx=OFF",
                                "--innodb-redo-log-capacity=32M",
                                "--innodb-doublewrite=OFF",
                                "--innodb-log-writer-threads=OFF",
                                "--auto-generate-certs=OFF")
                        : List.of("--innodb-log-file-size=32M"));
        if (Programs.durable()) {
            arguments.addAll(DURABLE_SETTINGS);
        }
        arguments.addAll(overrides);
        Path log = directory.resolve("server.log");
        try {
            Process started = command(brand == Brand.MYSQL ? "bin/mysqld" : "bin/mariadbd", arguments)
                    .redirectOutput(log.toFile())
                    .start();
            process = started;
            starts.incrementAndGet();
            Wait.until(() -> {
                if (!started.isAlive()) {
                    throw new IllegalStateException(Files.readString(log));
                }
                return accepts();
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Replica newReplica() throws IOException {
        return new MySqlReplica(this);
    }

    /** Starts again with these options after the usual ones. */
    public void restartWith(String... options) {
        crash();
        overrides = List.of(options);
        start();
    }

    /** Runs statements in one session outside the tests' databases, and returns the last one's rows. */
    public List<String> administer(String... statements) {
        try (Connection connection = connect()) {
            List<String> rows = List.of();
            for (String sql : statements) {
                rows = Jdbc.rows(connection, sql);
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(String.join("; ", statements), e);
        }
    }

    /** Feeds a file to the server's command-line client. */
    public void runScript(TestDatabase database, Path script) {
        Programs.run(
                client(brand == Brand.MYSQL ? "mysql" : "mariadb", database).redirectInput(script.toFile()));
    }

    /** What the server's dump program writes, with a character for each byte. */
    public String dump(TestDatabase database) throws IOException {
        Path file = directory.resolve("dump.sql");
        ProcessBuilder dump = client(brand == Brand.MYSQL ? "mysqldump" : "mariadb-dump", database);
        dump.command().add("--result-file=" + file);
        Programs.run(dump);
        return Files.readString(file, StandardCharsets.ISO_8859_1);
    }

    Path data() {
        return directory.resolve("data");
    }

    String create() {
        String name = "test" + databases.incrementAndGet();
        administer("CREATE DATABASE " + name + " CHARACTER SET utf8mb4");
        return name;
    }

    /** Returns once the database has no session left. */
    void disconnect(String database) {
        Wait.until(() -> {
            List<String> sessions =
                    administer("SELECT id FROM information_schema.processlist WHERE db = '" + database + "'");
            sessions.forEach(this::kill);
            return sessions.isEmpty();
        });
    }

    int starts() {
        return starts.get();
    }

    /** The server stands still meanwhile, so the copy is what a crash at one instant would have left. */
    void copyFilesTo(MySqlServer other) {
        Process running = Objects.requireNonNull(process);
        Programs.signal(running, "STOP");
        try {
            Programs.run(new ProcessBuilder(
                    "cp", "-a", data().toString(), other.data().toString()));
        } finally {
            Programs.signal(running, "CONT");
        }
    }

    private ProcessBuilder client(String program, TestDatabase database) {
        return new ProcessBuilder(
                home.resolve("bin").resolve(program).toString(),
                "--no-defaults",
                "--host=127.0.0.1",
                "--port=" + port,
                "--user=root",
                database.name());
    }

    private void initialise() {
        Programs.initialise(
                data(),
                brand.name(),
                () -> Programs.run(
                        brand == Brand.MYSQL
                                ? command(
                                        "bin/mysqld",
                                        List.of("--initialize-insecure", "--innodb-redo-log-capacity=32M"))
                                : command(
                                        "bin/mariadb-install-db",
                                        List.of(
                                                "--auth-root-authentication-method=normal",
                                                "--skip-test-db",
                                                "--skip-name-resolve",
                                                "--innodb-log-file-size=32M"))));
        if (brand == Brand.MYSQL) {
            // It makes only root@localhost, which an address does not match while names are not resolved.
            try {
                Files.writeString(directory.resolve("init.sql"), """
                        CREATE USER IF NOT EXISTS root@'127.0.0.1';
                        GRANT ALL ON *.* TO root@'127.0.0.1' WITH GRANT OPTION;
                        """);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private ProcessBuilder command(String program, List<String> more) {
        List<String> arguments = new ArrayList<>(List.of("--no-defaults", "--datadir=" + data()));
        // A server that starts deletes the temporary tables that it finds, which crashes the one that owns them.
        arguments.add("--tmpdir=" + directory);
        arguments.addAll(more);
        if (Files.exists(directory.resolve("init.sql"))) {
            arguments.add("--init-file=" + directory.resolve("init.sql"));
        }
        return Programs.asServerUser(directory, home.resolve(program), arguments.toArray(String[]::new));
    }

    private Connection connect() throws SQLException {
        return DriverManager.getConnection(url(Brand.MARIADB, "", port));
    }

    private boolean accepts() {
        try (Connection connection = connect()) {
            return connection.isValid(5);
        } catch (SQLException notYet) {
            return false;
        }
    }

    synchronized void remove() {
        crash();
        Programs.delete(directory);
    }
}
