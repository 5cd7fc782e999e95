package dev.waybill.cli.relay;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.Database;
import dev.waybill.cli.DatabaseOptions;
import dev.waybill.cli.config.YamlPlace;
import dev.waybill.settings.Place;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The {@code database} section. */
record DatabaseSettings(
        @Nullable String url,
        @Nullable String user,
        @Nullable String password) {

    static final DatabaseSettings NONE = new DatabaseSettings(null, null, null);

    /** The option's URL comes first, then the file's settings, then the environment's. Empty only after a mistake. */
    Optional<Database> database(YamlPlace place, DatabaseOptions options) {
        if (options.hasUrl()) {
            place.in("url").ignore();
        }
        boolean fromFile = place.has("url") && !options.hasUrl();
        Optional<Database> named = fromFile
                ? Optional.ofNullable(url).flatMap(text -> Database.from(text, options.environment()))
                : options.given();
        if (named.isEmpty() && !fromFile) {
            place.wrong("No database was named. Give its url here, or set WAYBILL_URL.");
        }
        return named.map(it -> it.as(requireNonNullElse(user, ""), requireNonNullElse(password, "")))
                .filter(it -> usable(it, fromFile ? place.in("url") : place, Database::dataSource));
    }

    /** What would end another command is one more mistake here. */
    static boolean usable(Database database, Place place, Consumer<Database> trial) {
        try {
            return place.use(database, trial);
        } catch (CommandFailure refusal) {
            place.refused(String.valueOf(refusal.getMessage()));
            return false;
        }
    }
}
