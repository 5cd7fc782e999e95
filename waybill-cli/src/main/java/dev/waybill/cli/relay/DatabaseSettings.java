package dev.waybill.cli.relay;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.Database;
import dev.waybill.cli.DatabaseOptions;
import dev.waybill.cli.config.YamlPlace;
import dev.waybill.settings.Place;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The {@code database} section, or an entry of {@code tenant-databases}. */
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
        return withLogin(named, fromFile ? place.in("url") : place);
    }

    /** Only its login may come from the environment, whose URL is the node's. Empty only after a mistake. */
    Optional<Database> ofTenant(Place place, Map<String, String> environment) {
        place.require("url");
        return withLogin(Optional.ofNullable(url).flatMap(text -> Database.from(text, environment)), place.in("url"));
    }

    private Optional<Database> withLogin(Optional<Database> named, Place place) {
        return named.map(it -> it.as(requireNonNullElse(user, ""), requireNonNullElse(password, "")))
                .filter(it -> usable(it, place, Database::dataSource));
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
