package dev.waybill.examples.invoicing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConnectionFactory;
import dev.waybill.cli.Cli;
import dev.waybill.cli.Main;
import dev.waybill.cli.output.Terminal;
import dev.waybill.testing.Wait;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;

/** The text of each place where personal data could have ended up. */
final class Sightings {

    /** Every name, tax id and address has it. */
    static final String MARKER = "Zqx7Marker";

    private final Map<String, StringBuilder> places = new LinkedHashMap<>();

    static Buyer buyer(int customer, boolean withCity) {
        String street = "1 " + MARKER + " Street";
        return new Buyer(
                "Ann " + MARKER, MARKER + customer, withCity ? List.of(street, MARKER + "ville") : List.of(street));
    }

    void add(String place, String text) {
        places.computeIfAbsent(place, unseen -> new StringBuilder()).append(text);
    }

    /** Takes so many messages out of the queues. */
    void addBroker(String uri, int count, String... queues) throws IOException {
        ConnectionFactory factory = new ConnectionFactory();
        try {
            factory.setUri(uri);
            try (com.rabbitmq.client.Connection connection = factory.newConnection()) {
                Channel channel = connection.createChannel();
                List<String> messages = new CopyOnWriteArrayList<>();
                for (String queue : queues) {
                    channel.basicConsume(
                            queue,
                            true,
                            (tag, got) -> messages.add(
                                    got.getEnvelope() + " " + got.getProperties() + new String(got.getBody(), UTF_8)),
                            tag -> {});
                }
                Wait.until(() -> messages.size() >= count);
                add("broker messages", String.join("\n", messages));
            }
        } catch (URISyntaxException | GeneralSecurityException | TimeoutException e) {
            throw new IOException(e);
        }
    }

    /** Runs the waybill command. */
    void addCommand(String url, String... arguments) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(InputStream.nullInputStream(), printed, false, () -> 80);
        int status = Cli.commandLine(new Main(), Map.of("WAYBILL_URL", url), terminal)
                .setErr(new PrintWriter(printed, true, UTF_8))
                .execute(arguments);
        if (status > 1) {
            throw new IllegalStateException(printed.toString(UTF_8));
        }
        add("command output", printed.toString(UTF_8));
    }

    String in(String place) {
        return String.valueOf(places.get(place));
    }

    Set<String> places() {
        return places.keySet();
    }

    List<String> leaks() {
        return places.keySet().stream()
                .filter(place -> in(place).toLowerCase(Locale.ROOT).contains(MARKER.toLowerCase(Locale.ROOT)))
                .toList();
    }
}
