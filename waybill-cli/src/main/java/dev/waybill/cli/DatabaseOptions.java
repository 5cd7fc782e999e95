package dev.waybill.cli;

import dev.waybill.cli.output.Escape;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** How every command is told which database to use. */
public final class DatabaseOptions {

    private final Map<String, String> environment;

    @Option(
            names = "--url",
            paramLabel = "URL",
            order = 80,
            description =
                    "The database, as postgres://USER@HOST:PORT/NAME, the same with mysql or mariadb, or a JDBC URL."
                            + " The default is WAYBILL_URL. WAYBILL_USER and WAYBILL_PASSWORD apply unless it has its own.")
    private @Nullable String url;

    DatabaseOptions(Map<String, String> environment) {
        this.environment = environment;
    }

    public Map<String, String> environment() {
        return environment;
    }

    /** For a mixin, which picocli makes itself. */
    public static Map<String, String> environmentOf(CommandSpec command) {
        try {
            return command.commandLine()
                    .getFactory()
                    .create(DatabaseOptions.class)
                    .environment();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** Whether {@code --url} was given. */
    public boolean hasUrl() {
        return url != null;
    }

    public Optional<Database> given() {
        return Database.from(url, environment);
    }

    public Database required() {
        return given().orElseThrow(
                        () -> CommandFailure.usage("No database was named. Give --url, or set WAYBILL_URL."));
    }

    /** The option, after a space, if it was given. A URL that may hold a password is not repeated. */
    String asArguments() {
        if (url == null) {
            return "";
        }
        return " --url " + (url.matches("(?is).*(//[^@]*:.*@|password).*") ? "..." : Escape.word(url));
    }
}
