package dev.waybill.testing;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;

/**
 * The one Kafka broker that a test JVM uses. It runs in that JVM, on the loopback address, and creates no topic by
 * itself. Clients may do anything, except for {@link #USER}, who may do only what an ACL allows.
 */
public final class KafkaServer {

    public static final String USER = "shop";

    /** It has what a hand-written JAAS entry gets wrong. */
    public static final String PASSWORD = "s3cr3t \"quoted\" back\\slash;";

    private static final String SETTINGS = """
            process.roles=broker,controller
            node.id=1
            listeners=PLAIN://127.0.0.1:%1$d,PROXIED://127.0.0.1:%2$d,SECURE://127.0.0.1:%4$d,CONTROLLER://127.0.0.1:%5$d
            advertised.listeners=PLAIN://127.0.0.1:%1$d,PROXIED://127.0.0.1:%3$d,SECURE://127.0.0.1:%4$d
            listener.security.protocol.map=PLAIN:PLAINTEXT,PROXIED:PLAINTEXT,SECURE:SASL_SSL,CONTROLLER:PLAINTEXT
            inter.broker.listener.name=PLAIN
            controller.listener.names=CONTROLLER
            controller.quorum.voters=1@127.0.0.1:%5$d
            sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512
            authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
            super.users=User:ANONYMOUS
            auto.create.topics.enable=false
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            transaction.state.log.num.partitions=1
            group.initial.rebalance.delay.ms=0
            group.min.session.timeout.ms=1000
            controlled.shutdown.enable=false
            broker.heartbeat.interval.ms=250
            broker.session.timeout.ms=4000
            log.cleaner.dedupe.buffer.size=2097152
            num.network.threads=1
            num.io.threads=2
            """;

    private static @Nullable KafkaServer shared;

    private final Path directory = Programs.newServerDirectory("kafka");
    private final Properties settings = new Properties();
    private final AtomicInteger topics = new AtomicInteger();
    private final int port;
    private final int securePort;
    private final TcpProxy proxy;
    private final Admin admin;
    private @Nullable KafkaRaftServer running;

    private KafkaServer() throws IOException {
        int proxied = Programs.freePort();
        proxy = new TcpProxy(proxied);
        Set<Integer> free = new HashSet<>();
        while (free.size() < 3) {
            free.add(Programs.freePort());
            free.remove(proxied);
        }
        List<Integer> ports = List.copyOf(free);
        port = ports.get(0);
        securePort = ports.get(1);
        settings.load(new StringReader(SETTINGS.formatted(port, proxied, proxy.port(), securePort, ports.get(2))));
        settings.setProperty("log.dirs", directory.resolve("data").toString());
        secure();
        format();
        start();
        admin = Admin.create(Map.of("bootstrap.servers", servers()));
    }

    public static synchronized KafkaServer shared() {
        if (shared == null) {
            try {
                shared = new KafkaServer();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            Runtime.getRuntime().addShutdownHook(new Thread(shared::remove));
        }
        return shared;
    }

    /** Without TLS or a login. */
    public String servers() {
        return "127.0.0.1:" + port;
    }

    /** The same, through {@link #proxy}. The broker sends such clients back to the proxy. */
    public String proxiedServers() {
        return "127.0.0.1:" + proxy.port();
    }

    /** With the {@link SelfSigned} certificate, and a login by PLAIN or SCRAM-SHA-512. */
    public String secureServers() {
        return "127.0.0.1:" + securePort;
    }

    /** Restore it after breaking it, since all tests share it. */
    public TcpProxy proxy() {
        return proxy;
    }

    /** Do not close it. */
    public Admin admin() {
        return admin;
    }

    /** A name that no topic or group has yet. */
    public String newName() {
        return "test" + topics.incrementAndGet();
    }

    public String newTopic(int partitions) {
        return createTopic(newName(), partitions, Map.of());
    }

    /** Returns the name once every partition has its leader. */
    public String createTopic(String name, int partitions, Map<String, String> config) {
        admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(config)))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        for (int partition = 0; partition < partitions; partition++) {
            Map<TopicPartition, OffsetSpec> end = Map.of(new TopicPartition(name, partition), OffsetSpec.latest());
            Wait.until(() -> admin.listOffsets(end)
                    .all()
                    .toCompletionStage()
                    .handle((offsets, error) -> error == null)
                    .toCompletableFuture()
                    .join());
        }
        return name;
    }

    /** Returns once the broker accepts connections. */
    public synchronized void start() {
        if (running == null) {
            KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
            server.startup();
            running = server;
        }
    }

    public synchronized void stop() {
        if (running != null) {
            running.shutdown();
            running.awaitShutdown();
            running = null;
        }
    }

    private void secure() {
        String modules = "org.apache.kafka.common.security.";
        String quoted = '"' + PASSWORD.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        settings.setProperty(
                "ssl.keystore.location", SelfSigned.shared().keyStore().toString());
        settings.setProperty("ssl.keystore.password", SelfSigned.PASSWORD);
        settings.setProperty(
                "listener.name.secure.plain.sasl.jaas.config",
                modules + "plain.PlainLoginModule required user_" + USER + "=" + quoted + ";");
        settings.setProperty(
                "listener.name.secure.scram-sha-512.sasl.jaas.config", modules + "scram.ScramLoginModule required;");
    }

    private void format() throws IOException {
        Path file = directory.resolve("server.properties");
        try (OutputStream out = Files.newOutputStream(file)) {
            settings.store(out, null);
        }
        String[] arguments = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + file};
        if (StorageTool.execute(arguments, new PrintStream(OutputStream.nullOutputStream())) != 0) {
            throw new IllegalStateException("Could not format " + directory + " for Kafka.");
        }
    }

    private void remove() {
        stop();
        Programs.delete(directory);
    }
}
