package dev.waybill.cli.relay;

import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.DatabaseOptions;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import dev.waybill.cli.StopSignal;
import dev.waybill.cli.config.WrongFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code waybill relay}. */
@Command(
        name = "relay",
        description = "Sends events to webhooks, RabbitMQ and Kafka, until it is stopped.",
        footer = {"%nExamples:", "  waybill relay --config relay.yaml --check", "  waybill relay --config relay.yaml"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class RelayCommand implements Callable<Integer> {

    /** Only Waybill's own log: the libraries' would repeat each failure, and may quote their settings. */
    private static final Map<String, String> LOG = Map.of(
            "log.dev.waybill", "info",
            "showDateTime", "true",
            "dateTimeFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
            "showThreadName", "false",
            "showLogName", "false");

    @Option(names = "--config", required = true, paramLabel = "FILE", description = "The settings, in YAML.")
    private Path config;

    @Option(names = "--check", description = "Change nothing: check the file, try each connection, and exit.")
    private boolean check;

    @Mixin
    private DatabaseOptions database;

    @Option(names = "--json", description = "Print the result of --check as JSON.")
    private boolean json;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (json && !check) {
            throw CommandFailure.usage("--json goes with --check.");
        }
        try {
            return check ? check() : run();
        } catch (WrongFile e) {
            List<String> mistakes = String.valueOf(e.getMessage()).lines().toList();
            mistakes.forEach(spec.commandLine().getErr()::println);
            if (json) {
                Json.print(spec.commandLine().getOut(), Map.of("ready", false, "mistakes", mistakes));
            }
            return ExitStatus.USAGE;
        }
    }

    private int run() throws InterruptedException {
        // The logger reads these when its first user is loaded, which reading the file does.
        LOG.forEach((name, value) -> System.getProperties().putIfAbsent("org.slf4j.simpleLogger." + name, value));
        try (StopSignal stop = new StopSignal()) {
            new RelayProcess(RelayFile.read(config, database), stop).run();
        }
        return ExitStatus.DONE;
    }

    private int check() throws IOException {
        List<Finding> findings = RelayCheck.run(RelayFile.read(config, database));
        int status = findings.stream().mapToInt(Finding::status).max().orElse(ExitStatus.DONE);
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            List<Map<String, String>> checks =
                    findings.stream().map(Finding::fields).toList();
            Json.print(out, Map.of("ready", status == ExitStatus.DONE, "checks", checks));
        } else {
            findings.forEach(finding -> out.println(finding.line()));
        }
        return status;
    }
}
