package dev.waybill.cli;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.PersonalData;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A mixin that says where subjects' keys are, if they have a database of their own. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class KeyStoreOption {

    private static final String VARIABLE = "WAYBILL_KEY_STORE";

    @Option(
            names = "--key-store",
            paramLabel = "URL",
            order = 83,
            description =
                    "The database with the subjects' keys, if the nodes name one. The default is WAYBILL_KEY_STORE.")
    private @Nullable String url;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    public <T> T with(PersonalData data, Function<PersonalData, T> work) {
        Database store = given().orElse(null);
        if (store == null) {
            return work.apply(data);
        }
        try (HikariDataSource pool = store.pool()) {
            return work.apply(data.withKeyStore(pool));
        }
    }

    /** It logs in as the main database does, unless its URL says otherwise. */
    Optional<Database> given() {
        Map<String, String> environment = DatabaseOptions.environmentOf(spec);
        return Optional.ofNullable(url == null ? environment.get(VARIABLE) : url)
                .filter(text -> !text.isBlank())
                .flatMap(text -> Database.from(text, environment));
    }
}
