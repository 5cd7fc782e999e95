package dev.waybill.spring.tenants;

import static dev.waybill.spring.tenants.Books.post;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Event;
import dev.waybill.spring.bank.Posted;
import dev.waybill.spring.tenants.DatabaseEachTest.Router;
import dev.waybill.spring.transactions.Server;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testkit.AutoConfigureWaybillTestKit;
import dev.waybill.testkit.WaybillTestKit;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.TestPropertySource;
import org.springframework.transaction.support.TransactionTemplate;

/** The test kit serves the databases behind Spring's router. */
@TestPropertySource(properties = {"app.features=", "spring.main.web-application-type=none"})
@SpringBootTest(classes = DatabaseEachInTheKitTest.Routed.class)
@AutoConfigureWaybillTestKit
@DirtiesContext
class DatabaseEachInTheKitTest {

    @Autowired
    ApplicationContext app;

    @Autowired
    WaybillTestKit kit;

    @Autowired
    TestDatabase own;

    @Autowired
    TestDatabase acme;

    @Test
    void anEventIsSeenOnceBeforeItsCommitAndIsDeliveredInItsDatabase() {
        post(app, "small", "1");
        try (var scope = kit.waybill().enterTenant("acme")) {
            app.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
                kit.waybill().publish(new Posted("account", "2"));
                assertThat(kit.published()).extracting(Event::tenant).containsExactly("small", "acme");
            });

            kit.deliver();
        }

        assertThat(own.rows("SELECT note FROM booking")).containsExactly("1");
        assertThat(acme.rows("SELECT note FROM booking")).containsExactly("2");
    }

    @EnableAutoConfiguration
    @Import({Tenants.class, Books.OnJdbc.class, DatabaseEachTest.Served.class})
    static class Routed {
        @Bean
        TestDatabase own() {
            return DatabaseEachTest.withTable(Server.MYSQL_FAMILY);
        }

        @Bean
        TestDatabase acme() {
            return DatabaseEachTest.withTable(Server.MYSQL_FAMILY);
        }

        @Bean
        Router router(TestDatabase own, TestDatabase acme) {
            // Its user may not read the node's own database.
            own.execute("CREATE USER kit_acme");
            own.execute("GRANT ALL ON " + acme.name() + ".* TO kit_acme");
            DataSource ofAcme =
                    acme.pool(config -> config.setJdbcUrl(acme.url().replace("user=root", "user=kit_acme")));
            return new Router(own.pool(4), Map.of("acme", ofAcme));
        }
    }
}
