package dev.waybill.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Running the server programs that {@code ./test} found or installed. */
public final class Programs {

    /** Servers refuse to run as root. */
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private static final int FIRST_PORT = 20_000;
    private static final int FIRST_EPHEMERAL_PORT = 32_768;

    /** Kept, because a socket that is collected is closed. */
    private static final List<DatagramSocket> RESERVATIONS = new ArrayList<>();

    /** A file lock is the whole JVM's, so its threads take turns. */
    private static final Object INITIALISING = new Object();

    private Programs() {}

    /** Whether servers keep their files on disk and sync them, as in production. Only the crash tests pay for that. */
    static boolean durable() {
        return Boolean.getBoolean(DatabaseServer.DURABLE);
    }

    /** The path in an environment variable. If it is empty, {@code ./test} could not get the program. */
    static Path locate(String variable) {
        String path = System.getenv(variable);
        if (path == null) {
            throw new IllegalStateException(variable + " is not set. Run the tests with ./test, which sets it.");
        }
        Assumptions.assumeFalse(path.isEmpty(), () -> "./test could not get the program for " + variable);
        return Path.of(path);
    }

    static Path newServerDirectory(String name) {
        try {
            Path directory = Files.createTempDirectory(scratch(), "waybill-" + name + "-");
            if (ROOT) {
                Files.setOwner(
                        directory,
                        directory
                                .getFileSystem()
                                .getUserPrincipalLookupService()
                                .lookupPrincipalByName("nobody"));
            }
            return directory;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Memory, where there is plenty: MySQL syncs files for every table that it creates, whatever it is told. */
    private static Path scratch() throws IOException {
        if (durable()) {
            // Unlike /tmp, it is never in memory.
            return Path.of("/var/tmp");
        }
        Path memory = Path.of("/dev/shm");
        return Files.isWritable(memory) && Files.getFileStore(memory).getUsableSpace() > 10L << 30
                ? memory
                : Path.of(System.getProperty("java.io.tmpdir"));
    }

    static ProcessBuilder asServerUser(Path directory, Path program, String... arguments) {
        List<String> command = new ArrayList<>();
        if (ROOT) {
            command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
        }
        command.add(program.toString());
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
    }

    /** Makes a server's first files, or copies those that another JVM of this run has made. */
    static void initialise(Path data, String kind, Runnable initialisation) {
        String shared = System.getenv("WAYBILL_TEST_RUN");
        if (shared == null) {
            initialisation.run();
            return;
        }
        Path pristine = Path.of(shared, kind + "-data");
        synchronized (INITIALISING) {
            try (FileChannel file = FileChannel.open(Path.of(shared, kind + ".lock"), CREATE, WRITE);
                    FileLock lock = file.lock()) {
                if (!Files.exists(pristine)) {
                    initialisation.run();
                    // Each MySQL is to make up an identity of its own.
                    Files.deleteIfExists(data.resolve("auto.cnf"));
                    run(new ProcessBuilder("cp", "-a", data.toString(), pristine.toString()));
                    return;
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        run(new ProcessBuilder("cp", "-a", pristine.toString(), data.toString()));
    }

    static void run(ProcessBuilder command) {
        try {
            Process process = command.redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(command.command() + " failed:\n" + output);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends a signal that Java cannot, such as STOP or CONT. */
    public static void signal(Process process, String name) {
        run(new ProcessBuilder("sh", "-c", "kill -s " + name + " " + process.pid()));
    }

    /**
     * A port that stays free while its server is set up or down. The kernel gives it to nobody, and other test JVMs pass
     * it over for as long as this one holds the UDP port of the same number.
     */
    static synchronized int freePort() {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        for (int tries = 1; ; tries++) {
            int port = ThreadLocalRandom.current().nextInt(FIRST_PORT, FIRST_EPHEMERAL_PORT);
            try {
                RESERVATIONS.add(new DatagramSocket(port, loopback));
                new ServerSocket(port, 1, loopback).close();
                return port;
            } catch (IOException taken) {
                if (tries == 100) {
                    throw new UncheckedIOException(taken);
                }
            }
        }
    }

    static void delete(Path directory) {
        if (!Files.exists(directory)) {
            return;
        }
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
