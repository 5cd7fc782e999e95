package dev.waybill.cli.relay;

import dev.waybill.cdc.Cdc;
import dev.waybill.cli.Database;
import dev.waybill.cli.DriverLogin;
import dev.waybill.cli.config.YamlPlace;
import dev.waybill.settings.CdcSettings;
import java.util.Optional;
import java.util.stream.Stream;

/** The change feed that the {@code cdc} section asks for, and its server. */
record Feed(CdcSettings settings, Database server) {

    /** Empty if it is off, or after a mistake. */
    static Optional<Feed> of(CdcSettings settings, YamlPlace place, Optional<Database> database) {
        if (!settings.isOn()) {
            Stream.of("url", "user", "password").map(place::in).forEach(YamlPlace::ignore);
            return Optional.empty();
        }
        return database.flatMap(main -> {
            Feed feed = new Feed(settings, settings.url() == null ? main : main.at(settings.url()));
            if (feed.server.isMySql() != main.isMySql()) {
                place.in("url").wrong("It must lead to the same server as the database's URL.");
                return Optional.empty();
            }
            return DatabaseSettings.usable(feed.server, place, server -> feed.as(DriverLogin.of(server)))
                    ? Optional.of(feed)
                    : Optional.empty();
        });
    }

    /** It may connect, to learn whether a server has the TLS that its URL only prefers. */
    Cdc open() {
        return as(DriverLogin.negotiated(server));
    }

    private Cdc as(DriverLogin login) {
        return settings.feed(login.url(), login.user(), login.password());
    }
}
