package dev.waybill.examples.bank;

import dev.waybill.testing.PostgresServer;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import java.util.Map;

/** Gives the tests a private PostgreSQL, which goes when they end. */
public final class PrivateDatabase implements QuarkusTestResourceLifecycleManager {

    @Override
    public Map<String, String> start() {
        return Map.of(
                "quarkus.datasource.jdbc.url",
                PostgresServer.shared().newDatabase().url());
    }

    @Override
    public void stop() {}
}
