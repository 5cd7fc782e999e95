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
                default_pool_size = 40
                max_client_conn = 500
                server_login_retry = 1
                ignore_startup_parameters = extra_float_digits
                """.formatted(server.port(), port, mode));
        process = Programs.asServerUser(directory, program, "pgbouncer.ini")
                .redirectOutput(directory.resolve("pgbouncer.log").toFile())
                .start();
        Wait.until(this::accepts);
    }

    public int port() {
        return port;
    }

    public String url(TestDatabase database) {
        return url(database, port);
    }

    /** Through a proxy at this port. Server-side prepared statements are off, which versions before 1.21 need. */
    public String url(TestDatabase database, int through) {
        return database.server().url(database.name(), through) + "&prepareThreshold=0";
    }

    /** Clients stay connected, and their new transactions wait for {@link #resume}. */
    public void pause() {
        Programs.signal(process, "USR1");
    }

    public void resume() {
        Programs.signal(process, "USR2");
    }

    @Override
    public synchronized void close() {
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
