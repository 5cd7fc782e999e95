package dev.waybill.internal.store.postgres;

import static dev.waybill.internal.store.postgres.PostgresDriver.texts;

import dev.waybill.internal.store.SessionSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A rollback undoes a SET, so only a commit needs help. The settings are put back inside the transaction, since a pooler
 * gives its session to another client at the commit. Their values are then set again locally, for deferred triggers.
 */
final class PostgresSettings implements SessionSettings {

    /** What {@code waybill_take} sets locally. */
    private static final Set<String> LISTENERS_LIMITS =
            Set.of("idle_in_transaction_session_timeout", "statement_timeout", "tcp_user_timeout", "lock_timeout");

    /** A query would take the snapshot, which rules out a later SET TRANSACTION. */
    private static final String SHOW = "SHOW \"%s\"";

    /** SHOW refuses a custom setting that the session has never set, so this makes it known first. */
    private static final String SHOW_CUSTOM = """
            SAVEPOINT waybill_show; SET LOCAL "%1$s" TO DEFAULT; ROLLBACK TO waybill_show; RELEASE waybill_show;
            SHOW "%1$s\"""";

    private static final Prepared CURRENT = new Prepared("SELECT current_setting(name) FROM unnest(?::text[]) name");
    private static final Prepared SET = new Prepared("""
            SELECT set_config(name, value, is_local)
            FROM unnest(?::text[], ?::text[], ?::boolean[]) s (name, value, is_local)""");

    /** A null value stands for the server's default. */
    private record Setting(String name, @Nullable String value, boolean local) {}

    private final Connection connection;
    private final boolean listener;
    private final List<Setting> saved = new ArrayList<>();
    private final Set<String> setLocally = new HashSet<>();
    private boolean unknownValue;
    private boolean committing;

    PostgresSettings(Connection connection, boolean listener) {
        this.connection = connection;
        this.listener = listener;
    }

    @Override
    public boolean saveFor(String sql) throws SQLException {
        boolean changesSession = false;
        for (SetStatements.Change change : SetStatements.in(sql)) {
            if (change.local()) {
                setLocally.add(change.name());
            } else {
                save(change.name());
                changesSession = true;
            }
        }
        return changesSession;
    }

    /** The driver's getSchema would give only the first schema of the path. */
    @Override
    public void saveSchema() throws SQLException {
        save("search_path");
    }

    @Override
    public void restoreInTransaction() throws SQLException {
        committing = true;
        if (saved.isEmpty()) {
            return;
        }
        List<String> current = CURRENT.with(texts(saved, Setting::name)).all(connection, row -> row.getString(1));
        // Last changed, first put back, since a role may lack the right to set what was changed before it.
        List<Setting> steps = new ArrayList<>();
        for (int i = 0; i < saved.size(); i++) {
            steps.add(0, saved.get(i));
            steps.add(new Setting(saved.get(i).name(), current.get(i), true));
        }
        SET.with(texts(steps, Setting::name), texts(steps, Setting::value), texts(steps, Setting::local))
                .execute(connection);
    }

    @Override
    public boolean restoreAfterEnd() {
        return !(committing && unknownValue);
    }

    private void save(String name) throws SQLException {
        if (saved.stream().anyMatch(setting -> setting.name().equals(name))) {
            return;
        }
        if (name.equals(SetStatements.UNKNOWN)) {
            unknownValue = true;
        } else if (setLocally.contains(name)
                || setLocally.contains(SetStatements.UNKNOWN)
                || (listener && LISTENERS_LIMITS.contains(name))) {
            // Nothing shows the session's value while a local one hides it.
            unknownValue = true;
            saved.add(new Setting(name, null, false));
        } else {
            Prepared show = new Prepared(name.contains(".") ? SHOW_CUSTOM.formatted(name) : SHOW.formatted(name));
            String value = show.with().one(connection, row -> row.getString(1));
            // A custom setting that is empty was never set. Its library may be loaded later, and refuse that value.
            saved.add(new Setting(name, name.contains(".") && value.isEmpty() ? null : value, false));
        }
    }
}
