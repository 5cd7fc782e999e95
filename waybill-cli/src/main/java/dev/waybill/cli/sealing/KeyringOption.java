package dev.waybill.cli.sealing;

import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.DatabaseOptions;
import dev.waybill.schema.Keyring;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A mixin that says where the keyring is. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class KeyringOption {

    private static final String VARIABLE = "WAYBILL_KEYRING";

    @Option(
            names = "--keyring",
            paramLabel = "FILE",
            description = "The keyring. The default is WAYBILL_KEYRING, which holds its path or its JSON.")
    private @Nullable Path file;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    /** As it is now, whatever happens to its file while the command runs. */
    public Keyring load() {
        return (file == null ? Keyring.fromEnvironment(Map.of(VARIABLE, variable()), VARIABLE) : Keyring.fromFile(file))
                .snapshot();
    }

    public boolean isGiven() {
        return file != null || !environment().getOrDefault(VARIABLE, "").isBlank();
    }

    /** For a command that writes it. */
    Path file() {
        if (file != null) {
            return file;
        }
        String value = variable();
        if (value.contains("{") || !Files.exists(Path.of(value))) {
            throw CommandFailure.usage(VARIABLE + " does not name a file. Give --keyring FILE.");
        }
        return Path.of(value);
    }

    private String variable() {
        String value = environment().getOrDefault(VARIABLE, "");
        if (value.isBlank()) {
            throw CommandFailure.usage("No keyring was named. Give --keyring FILE, or set " + VARIABLE + ".");
        }
        return value;
    }

    private Map<String, String> environment() {
        return DatabaseOptions.environmentOf(spec);
    }
}
