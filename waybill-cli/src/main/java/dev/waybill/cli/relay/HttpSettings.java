package dev.waybill.cli.relay;

import dev.waybill.cli.Database;
import dev.waybill.cli.config.Section;
import dev.waybill.cli.config.Value;
import dev.waybill.cli.dashboard.Address;
import dev.waybill.cli.dashboard.WebServer;
import dev.waybill.dashboard.Dashboard;
import java.net.InetAddress;
import java.util.Optional;

/** The {@code http} section: a port for probes, metrics and the dashboard. */
record HttpSettings(Address address, Optional<Dashboard.Builder> dashboard) {
    /** Empty if there is to be no port. */
    static Optional<HttpSettings> read(Value value, Optional<Database> database) {
        if (!value.isGiven()) {
            return Optional.empty();
        }
        Section http = value.section("port", "bind", "dashboard");
        int port = http.get("port").number().map(Address::checkedPort).orElse(Address.DEFAULT_PORT);
        InetAddress host = http.get("bind").text().map(Address::resolve).orElse(Address.resolve(Address.LOOPBACK));
        Value pages = http.get("dashboard");
        Dashboard.Builder dashboard =
                Dashboard.builder().title(database.map(WebServer::title).orElse(""));
        boolean wanted = !pages.isGiven() || pages.isSection() || pages.isOn();
        boolean guarded = pages.isSection() && configure(dashboard, pages);
        if (wanted && !guarded && !host.isLoopbackAddress()) {
            http.get("bind")
                    .wrong("Other machines can reach it. Give the dashboard a password, or set dashboard to false.");
        }
        return Optional.of(
                new HttpSettings(new Address(host, port), wanted ? Optional.of(dashboard) : Optional.empty()));
    }

    /** Returns whether it has a password. */
    private static boolean configure(Dashboard.Builder dashboard, Value value) {
        Section settings = value.section("password", "read-only", "hosts", "title");
        settings.get("password").text().use(dashboard::password);
        settings.get("title").text().use(dashboard::title);
        settings.get("hosts").list().forEach(host -> host.text().use(dashboard::host));
        if (settings.get("read-only").isOn()) {
            dashboard.readOnly();
        }
        return settings.get("password").isGiven();
    }
}
