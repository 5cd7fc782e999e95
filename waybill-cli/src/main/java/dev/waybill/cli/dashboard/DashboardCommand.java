package dev.waybill.cli.dashboard;

import dev.waybill.Operations;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ErrorLine;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.OperatorCommand;
import dev.waybill.cli.StopSignal;
import dev.waybill.dashboard.Dashboard;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code waybill dashboard}. */
@Command(
        name = "dashboard",
        description = "Serves the operator's pages, until it is stopped.",
        footer = {
            "%nExamples:",
            "  waybill dashboard",
            "  waybill dashboard --read-only --bind 0.0.0.0 --password-file secret.txt"
        })
@SuppressWarnings("NullAway.Init") // checkUsage fills the address.
public final class DashboardCommand extends OperatorCommand {
    private static final String PASSWORD = "WAYBILL_DASHBOARD_PASSWORD";

    @Option(names = "--port", paramLabel = "PORT", description = "The port (${DEFAULT-VALUE}), or 0 for any free one.")
    private int port = Address.DEFAULT_PORT;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "The address to listen on (${DEFAULT-VALUE}). Any but loopback needs a password.")
    private String bind = Address.LOOPBACK;

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            description = "A file with the password that visitors must give. The default is " + PASSWORD + ".")
    private @Nullable Path passwordFile;

    @Option(names = "--read-only", description = "Show everything, and refuse every change.")
    private boolean readOnly;

    @Option(
            names = "--allow-host",
            paramLabel = "NAME",
            description = "Answer only to this host name and the loopback ones. It may be repeated.")
    private List<String> hosts = new ArrayList<>();

    @Option(names = "--title", paramLabel = "TEXT", description = "Shown on every page. The default is the database.")
    private @Nullable String title;

    private final Dashboard.Builder dashboard = Dashboard.builder();
    private Address address;

    @Override
    protected void checkUsage() {
        Optional<String> password = password();
        try {
            address = new Address(Address.resolve(bind), port);
            password.ifPresent(dashboard::password);
            hosts.forEach(dashboard::host);
        } catch (IllegalArgumentException e) {
            throw CommandFailure.usage(ErrorLine.of(e));
        }
        if (password.isEmpty() && !address.host().isLoopbackAddress()) {
            throw CommandFailure.usage("Other machines can reach " + bind + ", so the dashboard needs a password. Set "
                    + PASSWORD + ", or give --password-file.");
        }
        if (readOnly) {
            dashboard.readOnly();
        }
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.dev.waybill.dashboard", "warn");
    }

    @Override
    protected int run(Operations operations) throws InterruptedException {
        dashboard.title(Objects.requireNonNullElse(title, WebServer.title(database.required())));
        try (StopSignal stop = new StopSignal();
                WebServer server = WebServer.start(address, dashboard.build(operations))) {
            out.answer(Map.of("url", server.url()), "The dashboard is at " + server.url() + " until Ctrl-C.");
            stop.await();
        }
        return ExitStatus.DONE;
    }

    private Optional<String> password() {
        if (passwordFile == null) {
            return Optional.ofNullable(database.environment().get(PASSWORD)).filter(text -> !text.isEmpty());
        }
        // It goes by the byte order mark, with which Windows saves text.
        try (Reader file = new UnicodeReader(Files.newInputStream(passwordFile))) {
            StringWriter text = new StringWriter();
            file.transferTo(text);
            return Optional.of(text.toString());
        } catch (IOException e) {
            throw CommandFailure.usage("Could not read " + passwordFile + ". Name a text file that has the password.");
        }
    }
}
