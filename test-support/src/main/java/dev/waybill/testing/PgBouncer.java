package dev.waybill.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;

/** A private PgBouncer in front of the tests' PostgreSQL. */
public final class PgBouncer implements AutoCloseable {

    private final Path program = Programs.locate("WAYBILL_TEST_PGBOUNCER");
    private final Path directory = Programs.newServerDirectory("pgbouncer");
    private final int port = Programs.freePort();
    private final Process process;

    /** The mode is {@code transaction} or {@code session}. */
    public PgBouncer(PostgresServer server, String mode) throws IOException {
        Files.writeString(directory.resolve("pgbouncer.ini"), """
                [databases]
                * = host=127.0.0.1 port=%d user=postgres
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = any
                pool_mode = %s
                ignore_startup_parameters = extra_float_digits
                """.formatted(server.port(), port, mode));
        process = Programs.asServerUser(directory, program, "pgbouncer.ini")
                .redirectOutput(directory.resolve("pgbouncer.log").toFile())
                .start();
        Wait.until(this::accepts);
    }

    /** Server-side prepared statements are off, which versions before 1.21 need. */
    public String url(TestDatabase database) {
        return database.server().url(database.name(), port) + "&prepareThreshold=0";
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        Programs.delete(directory);
    }

    private boolean accepts() throws IOException {
        if (!process.isAlive()) {
            throw new IllegalStateException(Files.readString(directory.resolve("pgbouncer.log")));
        }
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }
}
