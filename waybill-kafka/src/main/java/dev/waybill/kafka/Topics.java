package dev.waybill.kafka;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;

/**
 * Asks the cluster about topics. To a producer or a consumer, a topic that is missing and a cluster that is down look
 * the same: nothing happens.
 */
final class Topics implements AutoCloseable {

    static final Duration TIMEOUT = Duration.ofSeconds(5);

    private static final Pattern LEGAL = Pattern.compile("(?!\\.\\.?$)[A-Za-z0-9._-]{1,249}");

    private final ClientSettings settings;
    private @Nullable Admin admin;
    private boolean closed;

    Topics(ClientSettings settings) {
        this.settings = settings;
    }

    static boolean isLegal(String name) {
        return LEGAL.matcher(name).matches();
    }

    static String illegal(String name) {
        String shown = name.substring(0, Math.min(name.length(), 255)).replaceAll("\\p{C}", "?");
        return "The topic \"" + shown + "\" is not a legal name in Kafka."
                + " Use 1 to 249 ASCII letters, digits, dots, dashes or underscores.";
    }

    /** What is in the way of each topic, leaving out those that are fine. The future never fails. */
    CompletableFuture<Map<String, Throwable>> obstacles(Collection<String> names) {
        Map<String, Throwable> obstacles = new ConcurrentHashMap<>();
        try {
            CompletableFuture<?>[] answers = admin().describeTopics(names).topicNameValues().entrySet().stream()
                    .map(topic -> topic.getValue()
                            .toCompletionStage()
                            .handle((description, error) ->
                                    error == null ? null : obstacles.put(topic.getKey(), unwrap(error)))
                            .toCompletableFuture())
                    .toArray(CompletableFuture<?>[]::new);
            return CompletableFuture.allOf(answers).thenApply(all -> obstacles);
        } catch (RuntimeException noClient) {
            names.forEach(name -> obstacles.put(name, noClient));
            return CompletableFuture.completedFuture(obstacles);
        }
    }

    /** Throws unless a broker answers and accepts the credentials. */
    Node anyBroker() throws InterruptedException {
        try {
            return admin().describeCluster().nodes().get().iterator().next();
        } catch (ExecutionException e) {
            throw settings.failure("cannot be reached", e.getCause() == null ? e : e.getCause());
        } catch (RuntimeException e) {
            throw settings.failure("cannot be reached", e);
        }
    }

    void requireAccessToGroup(String group) throws InterruptedException {
        try {
            admin().listConsumerGroupOffsets(group).all().get();
        } catch (ExecutionException e) {
            // Any other error is of a cluster that is still setting up its first group.
            if (e.getCause() instanceof AuthorizationException denied) {
                throw settings.failure("gives no access to the group " + group, denied);
            }
        }
    }

    /** False also if this user may not know. */
    boolean areCreatedOnFirstUse(Node broker) throws InterruptedException {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.BROKER, broker.idString());
        try {
            return admin().describeConfigs(List.of(resource)).all().get().values().stream()
                    .map(config -> config.get("auto.create.topics.enable"))
                    .anyMatch(entry -> entry != null && Boolean.parseBoolean(entry.value()));
        } catch (ExecutionException e) {
            return false;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (admin != null) {
            // Zero would wait for the client's thread without a limit.
            admin.close(Duration.ofMillis(50));
        }
    }

    private static Throwable unwrap(Throwable error) {
        return error instanceof CompletionException && error.getCause() != null ? error.getCause() : error;
    }

    private synchronized Admin admin() {
        if (closed) {
            throw new IllegalStateException("The connection is closed.");
        }
        if (admin == null) {
            admin = Admin.create(settings.admin());
        }
        return admin;
    }
}
