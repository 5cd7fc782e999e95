package dev.waybill.cli.endpoints;

import dev.waybill.EndpointSettings;
import dev.waybill.Endpoints;
import dev.waybill.Operations;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.config.Durations;
import dev.waybill.cli.sealing.KeyringOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code add} and {@code change} can set. Secrets come from the environment, since others can read a command line. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class EndpointOptions {

    @Option(
            names = "--types",
            paramLabel = "PATTERN",
            split = ",",
            description = "The types that it wants, such as invoice.*. A new one wants all by default.")
    private List<String> types = new ArrayList<>();

    @Option(
            names = "--header-from",
            paramLabel = "NAME=VARIABLE",
            description = "A header of every request, with its value in this environment variable.")
    private Map<String, String> headers = new LinkedHashMap<>();

    @Option(
            names = "--rate-limit",
            paramLabel = "N/PERIOD",
            description = "At most so many calls, such as 10/1s, or none.")
    private @Nullable String rateLimit;

    @Option(
            names = "--secret-from",
            paramLabel = "VARIABLE",
            description = "Use the secret in this environment variable, in place of a new one.")
    private @Nullable String secret;

    @Mixin
    KeyringOption keyring;

    boolean givesSecret() {
        return secret != null;
    }

    EndpointSettings applyTo(EndpointSettings settings, Map<String, String> environment) {
        if (!types.isEmpty()) {
            settings.types(types.toArray(String[]::new));
        }
        headers.forEach((name, variable) -> settings.header(name, valueOf("--header-from", variable, environment)));
        if (secret != null) {
            settings.secret(valueOf("--secret-from", secret, environment));
        }
        if ("none".equals(rateLimit)) {
            settings.withoutRateLimit();
        } else if (rateLimit != null) {
            if (!rateLimit.matches("[0-9]{1,9}/.+")) {
                throw CommandFailure.usage("--rate-limit takes calls and a period, such as 10/1s, or none.");
            }
            String[] halves = rateLimit.split("/", 2);
            settings.rateLimit(Integer.parseInt(halves[0]), Durations.parse(halves[1]));
        }
        return settings;
    }

    static Endpoints withKeys(Operations operations, KeyringOption keyring) {
        return keyring.isGiven() ? operations.endpoints().withKeyring(keyring.load()) : operations.endpoints();
    }

    /** The name is not quoted, since it may be the value by mistake. */
    private static String valueOf(String option, String variable, Map<String, String> environment) {
        String value = environment.get(variable);
        if (value == null) {
            throw CommandFailure.usage(option + " takes the name of an environment variable, and none has that name.");
        }
        return value;
    }
}
