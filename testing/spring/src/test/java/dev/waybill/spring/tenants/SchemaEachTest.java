package dev.waybill.spring.tenants;

import static dev.waybill.spring.tenants.Books.post;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.spring.testing.App;
import dev.waybill.spring.transactions.Server;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.hibernate.engine.jdbc.connections.spi.AbstractDataSourceBasedMultiTenantConnectionProviderImpl;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;

/** Tenants that have a schema each, and share Waybill's tables. */
class SchemaEachTest {

    @SuppressWarnings("serial")
    static class TenantSchemas extends AbstractDataSourceBasedMultiTenantConnectionProviderImpl<String> {
        private final DataSource pool;

        TenantSchemas(DataSource pool) {
            this.pool = pool;
        }

        @Override
        protected DataSource selectAnyDataSource() {
            return pool;
        }

        @Override
        protected DataSource selectDataSource(String tenant) {
            return pool;
        }

        @Override
        public Connection getConnection(String tenant) throws SQLException {
            Connection connection = pool.getConnection();
            connection.setSchema(tenant);
            return connection;
        }
    }

    /** Boot 3 and Boot 4 have HibernatePropertiesCustomizer in different packages. */
    static class Provided implements BeanPostProcessor {
        @Override
        public Object postProcessBeforeInitialization(Object bean, String name) {
            if (bean instanceof LocalContainerEntityManagerFactoryBean jpa) {
                jpa.getJpaPropertyMap()
                        .put("hibernate.multi_tenant_connection_provider", new TenantSchemas(jpa.getDataSource()));
            }
            return bean;
        }
    }

    @Test
    void eachRowGoesToItsTenantsSchema() {
        try (TestDatabase database = Server.POSTGRESQL.newDatabase()) {
            List<String> schemas = List.of("acme", "globex", "none");
            for (String schema : schemas) {
                database.execute("CREATE SCHEMA " + schema);
                database.execute("CREATE TABLE " + schema + "." + Booking.TABLE);
            }
            App application = Books.onJpa(database, CurrentTenant.class)
                    .sources(Tenants.class, Provided.class)
                    // Waybill's own threads get connections that still have some tenant's schema.
                    .properties("spring.datasource.hikari.maximum-pool-size=2", "waybill.schema=public");
            try (var app = application.run()) {
                post(app, "acme", "1");
                post(app, "globex", "1");
                post(app, null, "2");
                post(app, "acme", "3");

                Wait.untilAsserted(() -> assertThat(schemas)
                        .map(schema -> database.rows("SELECT note FROM " + schema + ".booking ORDER BY note"))
                        .containsExactly(List.of("1", "3"), List.of("1"), List.of("2")));
                assertThat(database.rows("SELECT DISTINCT schemaname FROM pg_tables WHERE tablename LIKE 'waybill%'"))
                        .containsExactly("public");
            }
        }
    }
}
