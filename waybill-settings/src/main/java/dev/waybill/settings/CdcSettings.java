package dev.waybill.settings;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.cdc.Cdc;
import org.jspecify.annotations.Nullable;

/**
 * Wake-ups from the WAL or the binlog.
 *
 * @param enabled Whether to follow the WAL or the binlog. Default: true if anything under waybill.cdc is set. Needs
 *     waybill-cdc.
 * @param url JDBC URL that leads straight to the primary. Default: the DataSource's.
 * @param user User that may replicate. Default: the DataSource's.
 * @param password Password of that user.
 */
public record CdcSettings(
        @Nullable Boolean enabled,
        @Nullable String url,
        @Nullable String user,
        @Nullable String password) {

    public boolean isOn() {
        return requireNonNullElse(enabled, true);
    }

    /** The feed from a server, with the database's own login where this section gives none. */
    public Cdc feed(String serverUrl, @Nullable String databaseUser, @Nullable String databasePassword) {
        // Another user never gets the database's password.
        return user == null
                ? Cdc.of(serverUrl, databaseUser, password == null ? databasePassword : password)
                : Cdc.of(serverUrl, user, requireNonNullElse(password, ""));
    }
}
