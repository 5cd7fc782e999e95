package dev.waybill.spring.tenants;

import static dev.waybill.spring.tenants.Books.post;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Failures;
import dev.waybill.SetupException;
import dev.waybill.TenantContext;
import dev.waybill.Waybill;
import dev.waybill.micrometer.ListenerContext;
import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.spring.bank.Posted;
import dev.waybill.spring.testing.App;
import dev.waybill.spring.transactions.Server;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Objects;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.transaction.support.TransactionTemplate;

/** Tenants whose rows are in the same tables. */
class SharedTablesTest {

    private static final String BOOKED = "SELECT tenant, note FROM booking";

    /** Like many applications' own, it can refuse to work without a tenant. */
    public static class Strict extends CurrentTenant {
        static volatile boolean on;

        @Override
        public String resolveCurrentTenantIdentifier() {
            if (on && Tenants.CURRENT.get() == null) {
                throw new IllegalStateException("No tenant is set.");
            }
            return super.resolveCurrentTenantIdentifier();
        }
    }

    static class TenantConnections extends DelegatingDataSource {
        TenantConnections(DataSource pool) {
            super(pool);
        }

        @Override
        public Connection getConnection() throws SQLException {
            Connection connection = super.getConnection();
            try (PreparedStatement set = connection.prepareStatement("SELECT set_config('app.tenant', ?, false)")) {
                set.setString(1, Objects.requireNonNullElse(Tenants.CURRENT.get(), ""));
                set.execute();
                return connection;
            } catch (SQLException e) {
                connection.close();
                throw e;
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void hibernateStoresEachRowUnderItsEventsTenant(Server server) {
        try (TestDatabase database = server.newDatabase();
                var app = Books.onJpa(database, Strict.class)
                        .sources(Tenants.class)
                        .run()) {
            database.execute("CREATE TABLE " + Booking.TABLE);

            postTogether(app, "acme", "globex", null);

            awaitBooked(database, "acme 1", "acme 2", "globex 1", "globex 2", "none 1", "none 2");
            database.execute("DELETE FROM booking");
            anAggregatesEventsKeepTheTenantThatTheyWereRegisteredIn(app, database);
            database.execute("DELETE FROM booking");
            anEventThatTheResolverRefusesStandsAside(app, database);
        }
    }

    private static void anAggregatesEventsKeepTheTenantThatTheyWereRegisteredIn(
            ApplicationContext app, TestDatabase database) {
        Waybill waybill = app.getBean(Waybill.class);
        TransactionTemplate transactions = app.getBean(TransactionTemplate.class);
        Books.OnJpa books = app.getBean(Books.OnJpa.class);

        transactions.executeWithoutResult(status -> {
            Booking aggregate = new Booking("job");
            books.entities.persist(aggregate);
            aggregate.events.add(new Posted("k", "before"));
            try (var scope = waybill.enterTenant("acme")) {
                aggregate.events.add(new Posted("k", "inside"));
            }
            aggregate.events.add(new Posted("k", "after"));
        });
        Tenants.CURRENT.set("globex");
        transactions.executeWithoutResult(status -> {
            Booking aggregate = new Booking("request");
            books.entities.persist(aggregate);
            aggregate.events.add(new Posted("k", "left"));
            Tenants.CURRENT.remove();
        });

        assertThat(Tenants.CURRENT.get()).isNull();
        awaitBooked(database, "none job", "none before", "acme inside", "none after", "globex request", "globex left");
    }

    private static void anEventThatTheResolverRefusesStandsAside(ApplicationContext app, TestDatabase database) {
        Waybill waybill = app.getBean(Waybill.class);
        waybill.operations().pauseAll();
        post(app, null, "refused");
        post(app, "acme", "behind");
        Strict.on = true;
        try {
            waybill.operations().resumeAll();

            awaitBooked(database, "acme behind");
            Wait.untilAsserted(() -> assertThat(waybill.operations().failed(Failures.of("books")))
                    .singleElement()
                    .satisfies(failed -> assertThat(failed.error()).contains("No tenant is set.")));
        } finally {
            Strict.on = false;
        }
    }

    @Test
    void aCarriedValueChoosesHibernatesTenant() {
        WaybillCustomizer carrying = builder -> builder.observer(ListenerContext.carry("tenant", Tenants.CURRENT));
        try (TestDatabase database = Server.POSTGRESQL.newDatabase();
                var app = Books.onJpa(database, CurrentTenant.class)
                        .bean(WaybillCustomizer.class, carrying)
                        .run()) {
            database.execute("CREATE TABLE " + Booking.TABLE);
            Waybill waybill = app.getBean(Waybill.class);

            // A carried value does not keep ids apart.
            waybill.operations().pauseAll();
            post(app, "acme", "1");
            post(app, "globex", "2");
            post(app, null, "3");
            post(app, "acme", "4");
            waybill.operations().resumeAll();

            awaitBooked(database, "acme 1", "globex 2", "none 3", "acme 4");
        }
    }

    @Test
    void rowLevelSecuritySeesTheListenersTenant() {
        try (TestDatabase database = Server.POSTGRESQL.newDatabase()) {
            String role = "app_" + database.name();
            database.execute("CREATE ROLE " + role + " LOGIN");
            database.execute("CREATE TABLE " + Booking.TABLE);
            database.execute("""
                    ALTER TABLE booking ALTER tenant SET DEFAULT nullif(current_setting('app.tenant'), '');
                    ALTER TABLE booking ENABLE ROW LEVEL SECURITY;
                    CREATE POLICY own_rows ON booking USING (tenant = current_setting('app.tenant'));
                    """);
            database.execute("GRANT SELECT, INSERT ON booking TO " + role);
            database.execute("GRANT CREATE ON SCHEMA public TO " + role);
            // With auto-commit off, a rollback takes the setting back to the last borrower's.
            HikariDataSource pool = database.pool(config -> {
                config.setJdbcUrl(database.url().replace("user=postgres", "user=" + role));
                config.setMaximumPoolSize(2);
                config.setAutoCommit(false);
            });
            try (var app = App.on(database, Tenants.class, Books.OnJdbc.class)
                    .bean(DataSource.class, new TenantConnections(pool))
                    .run()) {
                postTogether(app, "acme", "globex");
                post(app, null, "nobody's");

                awaitBooked(database, "acme 1", "acme 2", "globex 1", "globex 2");
                Wait.untilAsserted(
                        () -> assertThat(app.getBean(Waybill.class).operations().failed(Failures.of("books")))
                                .singleElement()
                                .satisfies(failed -> assertThat(failed.error()).contains("row-level security")));
            }
        }
    }

    @Test
    void twoTenantContextsStopTheStart() {
        try (TestDatabase database = Server.POSTGRESQL.newDatabase()) {
            App app = App.on(database, Tenants.class).bean(TenantContext.class, TenantContext.of(new ThreadLocal<>()));

            assertThatThrownBy(app::run)
                    .isInstanceOf(SetupException.class)
                    .hasMessageContainingAll("tenantContext", "@Primary");
        }
    }

    /** Each tenant gets the same two ids, and the listener finds them all waiting. */
    private static void postTogether(ApplicationContext app, String... tenants) {
        Waybill waybill = app.getBean(Waybill.class);
        waybill.operations().pauseAll();
        for (String note : new String[] {"1", "2"}) {
            for (String tenant : tenants) {
                post(app, tenant, note);
            }
        }
        waybill.operations().resumeAll();
    }

    private static void awaitBooked(TestDatabase database, String... rows) {
        Wait.untilAsserted(() -> assertThat(database.rows(BOOKED)).containsExactlyInAnyOrder(rows));
    }
}
