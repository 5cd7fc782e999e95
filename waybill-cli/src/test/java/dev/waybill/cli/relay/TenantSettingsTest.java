package dev.waybill.cli.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.Inbox;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.cli.config.ConfigFile;
import dev.waybill.settings.InboxSettings;
import dev.waybill.settings.Outlet;
import dev.waybill.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.ds.PGSimpleDataSource;

/** The file is only read. It has inboxes as Spring's properties do. */
class TenantSettingsTest {

    record WithInboxes(Map<String, InboxSettings> inboxes) {}

    @Test
    void eachSettingDoesWhatItsMethodDoes(@TempDir Path folder) throws IOException {
        Path path = Files.writeString(folder.resolve("settings.yaml"), """
                require-tenant: [invoice.*, order.placed]
                subscriptions:
                  hook:
                    types: a
                    webhook: { url: "http://127.0.0.1:1/", secret: "${SECRET}" }
                    total-concurrency: 7
                    tenant-concurrency: 3
                    rate-limit: { calls: 50, per: 1s }
                    total-rate-limit: { calls: 100, per: 1s }
                    tenant-rate-limit: { calls: 10, per: 1m }
                inboxes:
                  trusting: { trust-tenant: true }
                  mapped: { tenant: { json: /org } }
                """);
        WaybillBuilder builder = Waybill.builder(new PGSimpleDataSource());
        Inbox trusting = Inbox.named("a");
        Inbox mapped = Inbox.named("a");

        Outlet hook = ConfigFile.read(path, Map.of("SECRET", "whsec_" + "c".repeat(44)), top -> {
            Settings<WithInboxes> settings = Settings.read(top, WithInboxes.class);
            Map.of("trusting", trusting, "mapped", mapped)
                    .forEach((name, inbox) -> settings.own()
                            .inboxes()
                            .get(name)
                            .applyTo(inbox, top.in("inboxes").in(name)));
            return settings.node().applyTo(builder, top).get("hook");
        });

        assertThat(builder)
                .usingRecursiveComparison()
                .comparingOnlyFields("requiringTenant")
                .isEqualTo(Waybill.builder(new PGSimpleDataSource())
                        .requireTenant("invoice.*")
                        .requireTenant("order.placed"));
        assertThat(hook.subscriber())
                .usingRecursiveComparison()
                .comparingOnlyFields("nodeLimit", "totalLimit", "tenantLimit")
                .isEqualTo(ExternalListener.named("hook")
                        .totalConcurrency(7)
                        .tenantConcurrency(3)
                        .rateLimit(50, Duration.ofSeconds(1))
                        .totalRateLimit(100, Duration.ofSeconds(1))
                        .tenantRateLimit(10, Duration.ofMinutes(1)));
        assertThat(trusting)
                .usingRecursiveComparison()
                .isEqualTo(Inbox.named("a").trustTenant());
        assertThat(mapped).usingRecursiveComparison().isEqualTo(Inbox.named("a").tenant(Inbox.Field.json("/org")));
    }
}
