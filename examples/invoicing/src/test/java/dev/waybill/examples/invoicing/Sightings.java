package dev.waybill.examples.invoicing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.GetResponse;
import dev.waybill.cli.Cli;
import dev.waybill.cli.Main;
import dev.waybill.cli.output.Terminal;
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

    /** Takes the messages that wait in the queues, and puts them back as its connection closes. */
    void addBroker(String uri, String... queues) throws IOException {
        ConnectionFactory factory = new ConnectionFactory();
        try {
            factory.setUri(uri);
            try (com.rabbitmq.client.Connection connection = factory.newConnection()) {
                Channel channel = connection.createChannel();
                for (String queue : queues) {
                    for (GetResponse got = channel.basicGet(queue, false);
                            got != null;
                            got = channel.basicGet(queue, false)) {
                        add(
                                "broker messages",
                                got.getEnvelope() + " " + got.getProps() + new String(got.getBody(), UTF_8));
                    }
                }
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
