package dev.waybill.cli.relay;

import dev.waybill.cli.dashboard.Address;
import dev.waybill.dashboard.Dashboard;
import dev.waybill.settings.Place;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code http} section: a port for probes, metrics and the dashboard. */
record HttpSettings(
        @Nullable Integer port,
        @Nullable String bind,
        @Nullable DashboardSettings dashboard) {

    record DashboardSettings(
            @Nullable Boolean enabled,
            @Nullable String password,
            boolean readOnly,
            List<String> hosts,
            @Nullable String title) {

        void applyTo(Dashboard.Builder pages, Place place) {
            place.in("password").use(password, pages::password);
            place.in("title").use(title, pages::title);
            place.in("hosts").useEach(hosts, pages::host);
            if (readOnly) {
                pages.readOnly();
            }
        }
    }

    /** Where to listen, and the pages to serve there. */
    record Site(Address address, Optional<Dashboard.Builder> dashboard) {}

    Site site(Place place, String defaultTitle) {
        InetAddress host = place.in("bind").make(bind, Address::resolve).orElse(Address.resolve(Address.LOOPBACK));
        Address address = new Address(
                host, place.in("port").make(port, Address::checkedPort).orElse(Address.DEFAULT_PORT));
        if (dashboard != null && Boolean.FALSE.equals(dashboard.enabled())) {
            return new Site(address, Optional.empty());
        }
        Dashboard.Builder pages = Dashboard.builder().title(defaultTitle);
        if (dashboard != null) {
            dashboard.applyTo(pages, place.in("dashboard"));
        }
        if (!place.in("dashboard").has("password") && !host.isLoopbackAddress()) {
            place.in("bind")
                    .wrong("Other machines can reach it. Give the dashboard a password, or set dashboard to false.");
        }
        return new Site(address, Optional.of(pages));
    }
}
