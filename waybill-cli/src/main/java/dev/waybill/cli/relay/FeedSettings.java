package dev.waybill.cli.relay;

import dev.waybill.cdc.Cdc;
import dev.waybill.cli.Database;
import dev.waybill.cli.DriverLogin;
import dev.waybill.cli.config.Section;
import dev.waybill.cli.config.Value;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code cdc} setting: true, or a section for a feed that has a URL or a user of its own. */
final class FeedSettings {

    private final Database server;
    private final @Nullable String user;
    private final @Nullable String password;

    private FeedSettings(Database server, @Nullable String user, @Nullable String password) {
        this.server = server;
        this.user = user;
        this.password = password;
    }

    /** @param database absent if its own settings are wrong */
    static Optional<FeedSettings> read(Value value, Optional<Database> database) {
        if (!value.isSection()) {
            return value.isOn() ? database.flatMap(it -> checked(value, it, null, null)) : Optional.empty();
        }
        Section cdc = value.section("enabled", "url", "user", "password");
        if (cdc.get("enabled").isGiven() && !cdc.get("enabled").isOn()) {
            return Optional.empty();
        }
        Optional<String> url = cdc.get("url").text().optional();
        String user = cdc.get("user").text().optional().orElse(null);
        String password = cdc.get("password").text().optional().orElse(null);
        return database.flatMap(main -> {
            Database server = url.map(main::at).orElse(main);
            if (server.isMySql() != main.isMySql()) {
                cdc.get("url").wrong("It must lead to the same server as the database's URL.");
                return Optional.empty();
            }
            return checked(value, server, user, password);
        });
    }

    /** It may connect, to learn whether a server has the TLS that its URL only prefers. */
    Cdc feed() {
        return feed(DriverLogin.negotiated(server));
    }

    private static Optional<FeedSettings> checked(
            Value value, Database server, @Nullable String user, @Nullable String password) {
        FeedSettings settings = new FeedSettings(server, user, password);
        boolean usable = value.carrying(server).map(DriverLogin::of).use(settings::feed);
        return usable ? Optional.of(settings) : Optional.empty();
    }

    private Cdc feed(DriverLogin login) {
        // Another user never gets the database's password.
        return user == null
                ? Cdc.of(login.url(), login.user(), password == null ? login.password() : password)
                : Cdc.of(login.url(), user, password == null ? "" : password);
    }
}
