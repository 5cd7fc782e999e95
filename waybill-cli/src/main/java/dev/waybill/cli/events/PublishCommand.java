package dev.waybill.cli.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.Waybill;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import dev.waybill.cli.OperatorCommand;
import dev.waybill.cli.SchemasOption;
import dev.waybill.cli.TakesTenant;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill publish}. */
@Command(
        name = "publish",
        description = "Publishes one event, in a transaction of its own.",
        footer = {
            "%nExamples:",
            "  waybill publish invoice.paid '{\"amount\": 10.50}' --key invoice-4711",
            "  waybill publish invoice.paid --file event.json --id resend-17",
            "  curl -s $URL | waybill publish rates.fetched --file -"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class PublishCommand extends OperatorCommand implements TakesTenant {

    /** One byte more than any installation takes, so that the core refuses it in its own words. */
    private static final int MAX_READ = 16 * 1024 * 1024 + 1;

    @Parameters(index = "0", paramLabel = "TYPE", description = "A dotted name, such as invoice.paid.")
    private String type;

    @Parameters(index = "1", arity = "0..1", paramLabel = "PAYLOAD", description = "The payload, unless --file has it.")
    private @Nullable String payload;

    @Option(names = "--file", paramLabel = "FILE", description = "Read the payload from here. - is standard input.")
    private @Nullable Path file;

    @Option(names = "--key", paramLabel = "KEY", description = "What it is ordered by.")
    private @Nullable String key;

    @Option(names = "--id", paramLabel = "ID", description = "Its id. Publishing one twice makes one event.")
    private @Nullable String id;

    @Option(names = "--source", paramLabel = "SOURCE", description = "The default is the installation's.")
    private @Nullable String source;

    @Option(names = "--header", paramLabel = "NAME=VALUE", description = "A header. Repeat it for more.")
    private Map<String, String> headers = new LinkedHashMap<>();

    @Option(
            names = "--content-type",
            paramLabel = "TYPE",
            description = "For a payload that is not JSON. It is then taken byte for byte.")
    private @Nullable String contentType;

    @Option(names = "--delay", paramLabel = "DURATION", description = "Publish it so much later, such as 15m.")
    private @Nullable Duration delay;

    @Mixin
    private SchemasOption schemas;

    @Override
    protected void checkUsage() {
        if ((payload == null) == (file == null)) {
            throw CommandFailure.usage("Give the payload after the type or with --file, and not both.");
        }
    }

    @Override
    protected boolean expectsKnownTenant() {
        return false;
    }

    @Override
    protected int run(Operations operations) {
        NewEvent event = event();
        String published;
        boolean repeat;
        try (Waybill waybill = schemas.applyTo(installation.builder(pool)).start()) {
            repeat = id != null && !waybill.fromTransaction(tx -> tx.publishIfNew(event));
            published = id != null ? id : waybill.fromTransaction(tx -> tx.publish(event));
        }
        out.answer(
                Json.object("id", published, "repeat", repeat),
                repeat
                        ? "The id " + published + " was published before" + tenant.phrase() + ", so nothing was added."
                        : (delay == null ? "Published " : "Scheduled ") + published + tenant.phrase() + ".");
        suggest("Follow it", "trace", published);
        return ExitStatus.DONE;
    }

    private NewEvent event() {
        byte[] bytes = file == null ? Objects.requireNonNull(payload).getBytes(UTF_8) : read(file);
        NewEvent event =
                contentType == null ? NewEvent.json(type, text(bytes)) : NewEvent.bytes(type, contentType, bytes);
        event = key == null ? event : event.withKey(key);
        event = id == null ? event : event.withId(id);
        String owner = tenant.name();
        event = owner == null || owner.isEmpty() ? event : event.withTenant(owner);
        event = source == null ? event : event.withSource(source);
        return (delay == null ? event : event.scheduledAfter(delay)).withHeaders(headers);
    }

    private byte[] read(Path path) {
        try (InputStream in = path.toString().equals("-") ? out.terminal().in() : Files.newInputStream(path)) {
            return in.readNBytes(MAX_READ);
        } catch (NoSuchFileException e) {
            throw CommandFailure.usage("There is no file " + path + ".");
        } catch (IOException e) {
            throw CommandFailure.usage("Could not read " + path + ": " + e);
        }
    }

    /** A byte order mark tells how an editor saved the JSON, and is no part of it. */
    private static String text(byte[] bytes) {
        try (Reader saved = new UnicodeReader(new ByteArrayInputStream(bytes))) {
            StringWriter text = new StringWriter();
            saved.transferTo(text);
            return text.toString();
        } catch (IOException e) {
            throw CommandFailure.usage("The payload is not UTF-8 text. If it is not JSON, give its --content-type.");
        }
    }
}
