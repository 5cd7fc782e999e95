package dev.waybill.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.ErrorLine;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** The process that runs a temporary PostgreSQL in a folder, and removes both when it is dismissed. */
public final class ServerKeeper {

    static final String PASSWORD_VARIABLE = "WAYBILL_PASSWORD";

    private ServerKeeper() {}

    public static void main(String[] arguments) throws IOException {
        Path directory = Path.of(arguments[0]);
        Path log = directory.resolve("server.log");
        CompletableFuture<Void> dismissed = Jvm.dismissal();
        try (Interruption interruption = Interruption.watch()) {
            try (EmbeddedPostgres server = start(directory, log)) {
                requirePassword(server, directory);
                System.out.println(Child.READY + server.getPort());
                while (!dismissed.isDone() && !interruption.requested()) {
                    Thread.sleep(50);
                }
            } catch (Exception | ExceptionInInitializerError e) {
                System.out.println(Child.GIVING_UP + reason(e, log));
            } finally {
                Folders.delete(directory);
            }
        }
    }

    static String url(int port) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?sslmode=disable";
    }

    private static EmbeddedPostgres start(Path directory, Path log) throws IOException {
        ProcessBuilder.Redirect toLog = ProcessBuilder.Redirect.appendTo(log.toFile());
        return EmbeddedPostgres.builder()
                .setOverrideWorkingDirectory(directory.resolve("programs").toFile())
                .setDataDirectory(directory.resolve("data"))
                .setRegisterShutdownHook(false)
                .setPGStartupWait(Duration.ofSeconds(30))
                .setOutputRedirector(toLog)
                .setErrorRedirector(toLog)
                .setLocaleConfig("locale", "C")
                // The library turns both off, to speed tests up.
                .setServerConfig("fsync", "on")
                .setServerConfig("synchronous_commit", "on")
                .setServerConfig("listen_addresses", "127.0.0.1")
                .setServerConfig("unix_socket_directories", "")
                .setServerConfig("max_connections", "100")
                .start();
    }

    /** The library lets every user of the machine in as a superuser, who can run programs. */
    private static void requirePassword(EmbeddedPostgres server, Path directory) throws SQLException, IOException {
        try (Connection connection = server.getPostgresDatabase().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("ALTER ROLE postgres PASSWORD '" + System.getenv(PASSWORD_VARIABLE) + "'");
            Files.writeString(directory.resolve("data/pg_hba.conf"), "host all all 127.0.0.1/32 password\n");
            statement.execute("SELECT pg_reload_conf()");
        }
    }

    /** The library says only that a program failed. The program says why. */
    private static String reason(Throwable error, Path log) throws IOException {
        String written = Files.exists(log) ? new String(Files.readAllBytes(log), UTF_8) : "";
        return written.lines()
                .filter(line -> line.matches(".*(error|FATAL).*"))
                .findFirst()
                .orElseGet(() -> ErrorLine.of(error));
    }
}
