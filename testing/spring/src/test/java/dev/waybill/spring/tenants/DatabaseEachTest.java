package dev.waybill.spring.tenants;

import static dev.waybill.spring.tenants.Books.post;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.GuardedRequest;
import dev.waybill.GuardedResponse;
import dev.waybill.Operations;
import dev.waybill.TenantDatabases;
import dev.waybill.Waybill;
import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.spring.testing.App;
import dev.waybill.spring.testing.Feature;
import dev.waybill.spring.transactions.Server;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Tenants that have a database each, behind Spring's router. */
class DatabaseEachTest {

    private static final String NOTES = "SELECT note FROM booking ORDER BY note";

    static class Router extends AbstractRoutingDataSource {
        final Map<String, DataSource> pools = new ConcurrentHashMap<>();

        Router(DataSource own, Map<String, DataSource> tenants) {
            pools.putAll(tenants);
            setDefaultTargetDataSource(own);
            setTargetDataSources(Map.of());
        }

        @Override
        protected String determineCurrentLookupKey() {
            return Tenants.CURRENT.get();
        }

        @Override
        protected DataSource determineTargetDataSource() {
            String tenant = determineCurrentLookupKey();
            DataSource pool = tenant == null ? null : pools.get(tenant);
            return pool == null ? super.determineTargetDataSource() : pool;
        }
    }

    static class Served {
        @Bean
        WaybillCustomizer tenantDatabases(Router router) {
            return builder -> router.pools.forEach(builder::tenantDatabase);
        }
    }

    /** It borrows at a connection's first statement, in whichever tenant the thread is by then. */
    static class Lazily {
        @Bean
        @Primary
        DataSource lazy(Router router) {
            return new LazyConnectionDataSourceProxy(router);
        }
    }

    @Test
    void underJpaBehindALazyProxyWithActuator() throws IOException {
        try (TestDatabase own = withTable(Server.POSTGRESQL);
                TestDatabase acme = withTable(Server.POSTGRESQL);
                TestDatabase globex = withTable(Server.POSTGRESQL)) {
            HikariDataSource down = own.pool(1);
            down.close();
            try (var app = Books.onJpa(own, CurrentTenant.class)
                    .sources(Tenants.class, Served.class, Lazily.class)
                    .bean(Router.class, new Router(own.pool(4), Map.of("acme", acme.pool(4), "initech", down)))
                    .with(Feature.WEB, Feature.ACTUATOR)
                    .properties(
                            "management.endpoints.web.exposure.include=*",
                            "management.endpoint.health.show-details=always",
                            "management.health.db.enabled=false",
                            "management.health.diskspace.enabled=false")
                    .run()) {
                Waybill waybill = app.getBean(Waybill.class);
                Operations operations = waybill.operations();
                app.getBean(Router.class).pools.put("globex", globex.pool(1));
                assertRefused(app);

                eachEventStaysInItsTenantsDatabase(app, own, acme, globex);

                // Now that it has Waybill's tables, the insert would succeed, and nothing would deliver the event.
                waybill.tenantDatabases().remove("globex");
                assertRefused(app);
                try (var scope = waybill.enterTenant("acme")) {
                    assertThat(operations.status().head())
                            .as("of the node's own database")
                            .isEqualTo(3);
                }

                JsonNode health = actuator(app, "health");
                assertThat(health.path("status").asText()).isEqualTo("UP");
                assertThat(health.at("/components/waybill/status").asText()).isEqualTo("DEGRADED");
                assertThat(health.at("/components/waybill/details/problems").toString())
                        .contains("Tenant initech: ");
                assertThat(actuator(app, "waybill")
                                .at("/tenantProblems/initech/0")
                                .asText())
                        .contains("closed");
                operations.forTenant("small").pauseAll();
                post(app, "small", "waits");
                Wait.untilAsserted(() -> assertThat(
                                actuator(app, "waybill").path("tenants").findValuesAsText("name"))
                        .contains("small"));
            }
        }
    }

    @Test
    void underJdbcOnMySqlAndAcrossARestart() {
        try (TestDatabase own = withTable(Server.MYSQL_FAMILY);
                TestDatabase acme = withTable(Server.MYSQL_FAMILY);
                TestDatabase globex = withTable(Server.MYSQL_FAMILY)) {
            DataSource ofAcme = acme.pool(4);
            try (var app = App.on(own, Tenants.class, Books.OnJdbc.class)
                    .bean(Router.class, new Router(own.pool(4), Map.of("acme", ofAcme)))
                    .bean(WaybillCustomizer.class, builder -> builder.tenantDatabase("acme", ofAcme))
                    .run()) {
                eachEventStaysInItsTenantsDatabase(app, own, acme, globex);
                Waybill waybill = app.getBean(Waybill.class);
                TenantDatabases databases = waybill.tenantDatabases();
                Operations ofGlobex = waybill.operations().forTenant("globex");
                ofGlobex.pauseAll();
                post(app, "globex", "waits");
                // The customizer gives it again.
                databases.remove("acme");
                databases.add("acme", ofAcme);

                app.stop();
                app.start();
                ofGlobex.resumeAll();

                Wait.untilAsserted(() -> assertThat(globex.rows(NOTES)).containsExactly("1", "waits"));
                assertThat(databases.remove("globex")).isTrue();
                assertThat(waybill.tenantDatabases().tenants()).containsExactly("acme");

                assertRefused(app);
            }
        }
    }

    private static void eachEventStaysInItsTenantsDatabase(
            ApplicationContext app, TestDatabase own, TestDatabase acme, TestDatabase globex) {
        Waybill waybill = app.getBean(Waybill.class);
        Router router = app.getBean(Router.class);
        DataSource pool = globex.pool(4);

        waybill.tenantDatabases().add("globex", pool);
        router.pools.put("globex", pool);
        post(app, "acme", "1");
        post(app, "acme", "2");
        post(app, "globex", "1");
        post(app, "small", "3");
        post(app, null, "4");
        post(app, null, "5");

        Wait.untilAsserted(() -> {
            assertThat(acme.rows(NOTES)).containsExactly("1", "2");
            assertThat(globex.rows(NOTES)).containsExactly("1");
            assertThat(own.rows(NOTES)).containsExactly("3", "4", "5");
        });
        request(app, "globex");
        assertThat(globex.number("SELECT count(*) FROM waybill_request")).isEqualTo(1);
    }

    private static void assertRefused(ApplicationContext app) {
        assertThatIllegalStateException()
                .isThrownBy(() -> post(app, "globex", "lost"))
                .withMessageContaining("tenantDatabases()");
        assertThatIllegalStateException()
                .isThrownBy(() -> request(app, "globex"))
                .withMessageContaining("tenantDatabases()");
    }

    private static void request(ApplicationContext app, String tenant) {
        Waybill waybill = app.getBean(Waybill.class);
        try (var scope = waybill.enterTenant(tenant)) {
            GuardedRequest request = GuardedRequest.of("POST", "/", new byte[0])
                    .withCaller("ada")
                    .withKey("k");
            waybill.requestGuard().handle(request, tx -> GuardedResponse.of(204));
        }
    }

    static TestDatabase withTable(Server server) {
        TestDatabase database = server.newDatabase();
        database.execute("CREATE TABLE " + Booking.TABLE);
        return database;
    }

    private static JsonNode actuator(ApplicationContext app, String path) throws IOException {
        URI uri = URI.create("http://127.0.0.1:" + App.port(app) + "/actuator/" + path);
        try (InputStream body = uri.toURL().openStream()) {
            return new ObjectMapper().readTree(body);
        }
    }
}
