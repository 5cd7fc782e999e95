package dev.waybill.cli;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How every command is told which database to use. */
public final class DatabaseOptions {

    private final Map<String, String> environment;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The database, as jdbc:postgresql://HOST:PORT/NAME, or the same with mysql or mariadb."
                    + " The default is WAYBILL_URL."
                    + " WAYBILL_USER and WAYBILL_PASSWORD apply unless the URL has its own.")
    private @Nullable String url;

    DatabaseOptions(Map<String, String> environment) {
        this.environment = environment;
    }

    public Map<String, String> environment() {
        return environment;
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
}
