package dev.waybill.kafka;

import static java.util.Objects.requireNonNull;

import dev.waybill.spi.Destination;
import dev.waybill.spi.NameTemplate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * How to reach a Kafka cluster. Describe it, then make a {@link #destination} for a relay or a {@link #source} for an
 * inbox. Each takes the settings so far, and refuses one that will not do with an {@link IllegalArgumentException}.
 */
public final class Kafka {

    private static final Pattern SERVER = Pattern.compile("([A-Za-z_]+://)?([\\w.-]+|\\[[\\w:.%]+]):[0-9]{1,5}");

    private final String servers;
    private final Map<String, String> settings = new LinkedHashMap<>();

    private Kafka(String servers) {
        this.servers = servers;
    }

    /** The bootstrap servers, such as {@code kafka-1:9092,kafka-2:9092}. Nothing connects until it is used. */
    public static Kafka at(String servers) {
        String[] each =
                requireNonNull(servers, "The Kafka servers are null.").strip().split("\\s*,\\s*", -1);
        for (String server : each) {
            if (!SERVER.matcher(server).matches()) {
                // Not quoted, since the mistake may be a password in it.
                throw new IllegalArgumentException(
                        "The Kafka servers must be host:port, with commas between. Give credentials as the login.");
            }
        }
        return new Kafka(String.join(",", each));
    }

    /** Passes a setting to Kafka's client, such as {@code security.protocol} or {@code compression.type}. */
    public Kafka set(String name, String value) {
        if (requireNonNull(name, "The setting's name is null.").equals("bootstrap.servers")) {
            throw new IllegalArgumentException(
                    "The Kafka setting bootstrap.servers is already given, as the servers. Remove it.");
        }
        settings.put(name, requireNonNull(value, () -> "The Kafka setting " + name + " is null."));
        return this;
    }

    public Kafka set(Map<String, String> settings) {
        settings.forEach(this::set);
        return this;
    }

    /**
     * Logs in with SASL, over TLS unless {@code security.protocol} is set. The user and the password may be any text.
     *
     * @param mechanism {@code PLAIN}, {@code SCRAM-SHA-256} or {@code SCRAM-SHA-512}
     */
    public Kafka login(String mechanism, String user, String password) {
        String module = switch (mechanism) {
            case "PLAIN" -> "org.apache.kafka.common.security.plain.PlainLoginModule";
            case "SCRAM-SHA-256", "SCRAM-SHA-512" -> "org.apache.kafka.common.security.scram.ScramLoginModule";
            default ->
                throw new IllegalArgumentException("The SASL mechanism must be PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512."
                        + " For another, set sasl.mechanism and sasl.jaas.config.");
        };
        String jaas = module + " required username=" + quote("user", user) + " password=" + quote("password", password);
        settings.putIfAbsent("security.protocol", "SASL_SSL");
        return set("sasl.mechanism", mechanism).set("sasl.jaas.config", jaas + ";");
    }

    /** Sends each event to the topic that this {@link NameTemplate} gives, such as {@code events.{module}}. */
    public Destination destination(String topic) {
        NameTemplate template = NameTemplate.parse(topic);
        if (!Topics.isLegal(topic.replaceAll("\\{[^}]*}", "x"))) {
            throw new IllegalArgumentException(Topics.illegal(topic));
        }
        return new KafkaDestination(new ClientSettings(servers, settings), template);
    }

    /** Reads the topics as a member of a consumer group. Give every node the same group, and each inbox its own. */
    public KafkaSource source(String group, String... topics) {
        if (requireNonNull(group, "The consumer group is null.").isBlank()) {
            throw new IllegalArgumentException(
                    "The consumer group has no name. Kafka keeps the inbox's place under it.");
        }
        if (topics.length == 0) {
            throw new IllegalArgumentException("The consumer group " + group + " reads nothing. Give it a topic.");
        }
        for (String topic : topics) {
            if (!Topics.isLegal(topic)) {
                throw new IllegalArgumentException(Topics.illegal(topic));
            }
        }
        return new KafkaSource(new ClientSettings(servers, settings), group, List.of(topics));
    }

    @Override
    public String toString() {
        return "Kafka at " + servers;
    }

    private static String quote(String what, String text) {
        if (requireNonNull(text, () -> "The Kafka " + what + " is null.").isEmpty()) {
            throw new IllegalArgumentException("The Kafka " + what + " is empty.");
        }
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }
}
