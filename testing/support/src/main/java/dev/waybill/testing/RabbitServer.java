package dev.waybill.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one RabbitMQ that a test JVM uses. It stops, and its files go, when the JVM exits. */
public final class RabbitServer {

    public static final String USER = "waybill";
    public static final String PASSWORD = "rabbit-Pa55word";

    /** Above Waybill's default payload limit, and cheap for a test to pass. */
    public static final int MAX_MESSAGE_BYTES = 2 << 20;

    private static final long MEMORY_LIMIT = 2_000_000_000;

    private static final String SETTINGS = """
            listeners.tcp.1 = 127.0.0.1:%d
            listeners.ssl.1 = 127.0.0.1:%d
            distribution.listener.interface = 127.0.0.1
            ssl_options.cacertfile = ca.pem
            ssl_options.certfile = server.pem
            ssl_options.keyfile = server.key
            ssl_options.verify = verify_peer
            ssl_options.fail_if_no_peer_cert = true
            default_user = %s
            default_pass = %s
            max_message_size = %d
            vm_memory_high_watermark.absolute = %d
            log.console = true
            log.file = false
            """;

    /** Schedulers that neither spin nor bind to a core, and small tables: the cores are shared with the tests. */
    private static final String ERLANG_OPTIONS =
            "+pc unicode +P 65536 +t 1048576 +sbwt none +sbwtdcpu none +sbwtdio none";

    private static @Nullable RabbitServer shared;

    private final Path home = Programs.locate("WAYBILL_TEST_RABBITMQ");
    private final Path directory = Programs.newServerDirectory("rabbitmq");
    private final Certificates certificates = new Certificates(home.resolve("bin/openssl"), directory);
    private final int port = Programs.freePort();
    private final int tlsPort = Programs.freePort();
    private final int epmdPort = Programs.freePort();
    private final int distributionPort = Programs.freePort();
    private final String cookie = UUID.randomUUID().toString();
    private volatile @Nullable Process epmd;
    private volatile @Nullable Process broker;

    private RabbitServer() {}

    public static synchronized RabbitServer shared() {
        if (shared == null) {
            RabbitServer server = new RabbitServer();
            Runtime.getRuntime().addShutdownHook(new Thread(server::remove));
            server.initialise();
            server.start();
            shared = server;
        }
        return shared;
    }

    public int port() {
        return port;
    }

    /** Its certificate names only {@code localhost}, and it requires one from the client. */
    public int tlsPort() {
        return tlsPort;
    }

    public Certificates certificates() {
        return certificates;
    }

    /** With the user and the password. */
    public String uri() {
        return uri(port);
    }

    /** Like {@link #uri()}, through this port of the loopback address. */
    public String uri(int through) {
        return "amqp://" + USER + ":" + PASSWORD + "@127.0.0.1:" + through;
    }

    /** Sends SIGTERM and waits. After SIGKILL, a quorum queue that was only just declared never gets a leader again. */
    public void stop() {
        Process running = broker;
        if (running != null) {
            running.destroy();
            Wait.until(() -> !running.isAlive());
        }
        broker = null;
    }

    /** Returns once the broker accepts connections. */
    public void start() {
        if (broker == null) {
            Process process = launch("lib/rabbitmq/sbin/rabbitmq-server", "-noinput", "-setcookie", cookie);
            broker = process;
            awaitPort(process, port);
            awaitPort(process, tlsPort);
        }
    }

    /** While it is on, the broker stops reading from every connection that publishes. */
    public void memoryAlarm(boolean on) {
        call("vm_memory_monitor set_vm_memory_high_watermark [{absolute, " + (on ? 1 : MEMORY_LIMIT) + "}]");
        // The alarm is raised by a message, and this call queues behind it.
        call("rabbit_alarm get_alarms []");
    }

    /** For channels that are opened from now on. Set it back to {@link #MAX_MESSAGE_BYTES} afterwards. */
    public void maxMessageBytes(int bytes) {
        call("persistent_term put [max_message_size, " + bytes + "]");
    }

    /** Adds a user with {@link #PASSWORD}, and with a pattern for the names that it may configure, write and read. */
    public void addUser(String user, String configure, String write, String read) {
        String expressions = """
                rabbit_auth_backend_internal:add_user(<<"%1$s">>, <<"%2$s">>, <<"test">>),
                rabbit_auth_backend_internal:set_permissions(
                    <<"%1$s">>, <<"/">>, <<"%3$s">>, <<"%4$s">>, <<"%5$s">>, <<"test">>).
                """.formatted(user, PASSWORD, configure, write, read);
        try {
            Path script = Files.writeString(directory.resolve("user.erl"), expressions);
            Programs.run(erlCall("-e").redirectInput(script.toFile()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void call(String function) {
        Programs.run(erlCall("-a", function));
    }

    /** Runs code in the broker. Unlike rabbitmqctl, erl_call starts no second Erlang machine. */
    private ProcessBuilder erlCall(String... what) {
        Stream<String> where = Stream.of("-address", "127.0.0.1:" + distributionPort, "-c", cookie);
        return command(
                "lib/erlang/bin/erl_call", Stream.concat(where, Stream.of(what)).toArray(String[]::new));
    }

    private void initialise() {
        try {
            Files.writeString(
                    directory.resolve("rabbitmq.conf"),
                    SETTINGS.formatted(port, tlsPort, USER, PASSWORD, MAX_MESSAGE_BYTES, MEMORY_LIMIT));
            Files.writeString(directory.resolve("plugins"), "[rabbitmq_consistent_hash_exchange].");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // Otherwise the broker starts one as a daemon, which outlives it.
        Process process = launch("bin/epmd");
        epmd = process;
        awaitPort(process, epmdPort);
    }

    private Process launch(String program, String... arguments) {
        try {
            return command(program, arguments)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log().toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ProcessBuilder command(String program, String... arguments) {
        ProcessBuilder command = Programs.asServerUser(directory, home.resolve(program), arguments);
        Map<String, String> environment = command.environment();
        environment.clear();
        environment.put("PATH", home.resolve("bin") + ":" + System.getenv("PATH"));
        environment.put("LANG", "C.UTF-8");
        environment.put("HOME", directory.toString());
        environment.put("ERL_EPMD_ADDRESS", "127.0.0.1");
        environment.put("ERL_EPMD_PORT", String.valueOf(epmdPort));
        environment.put("RABBITMQ_NODENAME", "waybill" + port + "@localhost");
        environment.put("RABBITMQ_DIST_PORT", String.valueOf(distributionPort));
        environment.put("RABBITMQ_CONFIG_FILE", directory + "/rabbitmq.conf");
        environment.put("RABBITMQ_ENABLED_PLUGINS_FILE", directory + "/plugins");
        environment.put("RABBITMQ_MNESIA_BASE", directory + "/data");
        environment.put("RABBITMQ_LOG_BASE", directory + "/log");
        environment.put("RABBITMQ_SERVER_ERL_ARGS", ERLANG_OPTIONS);
        // With this the script becomes the broker, instead of staying as its parent.
        environment.put("RABBITMQ_ALLOW_INPUT", "true");
        return command;
    }

    private void awaitPort(Process process, int awaited) {
        Wait.until(() -> {
            if (!process.isAlive()) {
                throw new IllegalStateException("RabbitMQ did not start:\n" + Files.readString(log()));
            }
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), awaited)) {
                return socket.isConnected();
            } catch (IOException notYet) {
                return false;
            }
        });
    }

    private Path log() {
        return directory.resolve("server.log");
    }

    private static void kill(@Nullable Process process) {
        if (process != null) {
            List<ProcessHandle> helpers = process.descendants().toList();
            process.destroyForcibly().onExit().join();
            helpers.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private void remove() {
        kill(broker);
        kill(epmd);
        Programs.delete(directory);
    }
}
