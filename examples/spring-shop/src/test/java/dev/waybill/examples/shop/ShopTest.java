package dev.waybill.examples.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.http.MediaType.APPLICATION_JSON;

import dev.waybill.TenantContext;
import dev.waybill.Waybill;
import dev.waybill.examples.shop.ledger.Ledger;
import dev.waybill.examples.shop.orders.OrderExpired;
import dev.waybill.examples.shop.orders.OrderPaid;
import dev.waybill.examples.shop.orders.OrderPlaced;
import dev.waybill.examples.shop.orders.Orders;
import dev.waybill.examples.shop.receipts.Mailer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testkit.AutoConfigureWaybillTestKit;
import dev.waybill.testkit.WaybillTestKit;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.annotation.Primary;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.jdbc.Sql;
import org.springframework.test.web.servlet.assertj.MockMvcTester;
import org.springframework.test.web.servlet.assertj.MvcTestResult;
import org.springframework.web.context.WebApplicationContext;

/** The real application on a real database. Nothing is delivered until a test says so, and no test sleeps. */
@SpringBootTest
@AutoConfigureWaybillTestKit
@Sql(statements = "TRUNCATE purchase_order, posting")
class ShopTest {

    private static final BigDecimal PRICE = new BigDecimal("19.90");

    @Autowired
    WaybillTestKit kit;

    @Autowired
    Orders orders;

    @Autowired
    Ledger ledger;

    @Autowired
    Provider provider;

    @Autowired
    Waybill waybill;

    private TenantContext.Scope shop;

    @DynamicPropertySource
    static void database(DynamicPropertyRegistry properties) {
        properties.add("spring.datasource.url", PostgresServer.shared().newDatabase()::url);
    }

    @BeforeEach
    void enterAShop() {
        shop = waybill.enterTenant("books");
    }

    @AfterEach
    void leaveIt() {
        shop.close();
    }

    @BeforeEach
    void resetProvider() {
        provider.mails.clear();
        provider.down = false;
    }

    @Test
    void aPaidOrderIsBookedOnceAndGetsOneReceipt() {
        kit.repeatDeliveries();
        orders.place(1001, "ada@example.com", PRICE);
        orders.pay(1001);
        kit.assertPublished(new OrderPlaced(1001, PRICE));
        kit.assertPublished(OrderPaid.class);

        kit.deliver();

        assertThat(ledger.balances()).hasToString("{bank=19.90, receivable=0.00, sales=-19.90}");
        assertThat(provider.mails.values()).containsExactly("ada@example.com");
    }

    @Test
    void anOrderThatTheDatabaseRefusesLeavesNoEvent() {
        assertThatThrownBy(() -> orders.place(1001, "ada@example.com", PRICE.negate()))
                .isInstanceOf(DataIntegrityViolationException.class);

        kit.skipAhead(Orders.TIME_TO_PAY);
        kit.deliver();

        kit.assertNothingPublished();
    }

    @Test
    void onlyAnUnpaidOrderExpiresThoughAnotherShopsPaidOneHasItsNumber() {
        orders.place(1001, "ada@example.com", new BigDecimal("5.00"));
        try (var other = waybill.enterTenant("games")) {
            orders.place(1001, "bob@example.com", PRICE);
            orders.pay(1001);
        }

        kit.skipAhead(Orders.TIME_TO_PAY);
        kit.deliver();

        assertThat(kit.assertPublished(OrderExpired.class).tenant()).isEqualTo("books");
        assertThat(ledger.balances()).hasToString("{receivable=0.00, sales=0.00}");
        assertThat(orders.pay(1001)).isFalse();
        try (var other = waybill.enterTenant("games")) {
            assertThat(ledger.balances()).hasToString("{bank=19.90, receivable=0.00, sales=-19.90}");
        }
    }

    @Test
    void aFailingMailProviderDelaysTheReceiptAndNotTheBooks() {
        kit.allowFailures();
        provider.down = true;
        orders.place(1001, "ada@example.com", PRICE);
        orders.pay(1001);

        kit.deliver();
        assertThat(ledger.balances()).containsEntry("bank", PRICE);
        assertThat(provider.mails).isEmpty();

        provider.down = false;
        kit.skipToRetries();
        kit.deliver();
        assertThat(provider.mails).hasSize(1);
        kit.assertNothingFailed();
    }

    @Test
    void theRequestsOfTheReadmeWork(WebApplicationContext application) {
        MockMvcTester http = MockMvcTester.from(application);
        assertThat(order(http, "books", "19.90")).hasStatus(201);
        assertThat(order(http, "games", "45.00")).hasStatus(201);
        assertThat(order(http, "games", "45.00")).hasStatus(409);
        assertThat(http.post().uri("/orders/1001/payment").header("Shop", "books"))
                .hasStatus(204);
        assertThat(http.post().uri("/orders/1001/payment").header("Shop", "books"))
                .hasStatus(409);
        kit.deliver();

        assertThat(http.get().uri("/balances").header("Shop", "books"))
                .hasBodyTextEqualTo("{\"bank\":19.90,\"receivable\":0.00,\"sales\":-19.90}");
        assertThat(http.get().uri("/balances").header("Shop", "games"))
                .hasBodyTextEqualTo("{\"receivable\":45.00,\"sales\":-45.00}");
        assertThat(http.get().uri("/balances")).hasStatus(400);
        assertThat(http.get().uri("/actuator/waybill")).bodyText().contains("order-expiry", "ledger", "receipts");
    }

    private static MvcTestResult order(MockMvcTester http, String shop, String amount) {
        return http.post()
                .uri("/orders")
                .header("Shop", shop)
                .contentType(APPLICATION_JSON)
                .content("{\"number\": 1001, \"email\": \"ada@example.com\", \"amount\": " + amount + "}")
                .exchange();
    }

    /** Like a real one, it sends one mail for each key. */
    @TestConfiguration(proxyBeanMethods = false)
    @Primary
    static class Provider implements Mailer {

        final Map<String, String> mails = new HashMap<>();
        boolean down;

        @Override
        public void send(String idempotencyKey, String to, String text) {
            if (down) {
                throw new IllegalStateException("The provider answered 500.");
            }
            mails.putIfAbsent(idempotencyKey, to);
        }
    }
}
