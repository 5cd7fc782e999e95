package dev.waybill.spring.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoMoreInteractions;

import dev.waybill.Waybill;
import dev.waybill.spring.memory.Shop.OrderPlaced;
import dev.waybill.spring.memory.Shop.Orders;
import dev.waybill.testkit.WaybillTestKit;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

/** What turns the node off, and what does not. */
@SpringBootTest(properties = {Shop.NO_WEB, "app.features=ACTUATOR"})
class MockTest {

    @MockitoBean
    Waybill waybill;

    @Test
    void aMockTakesTheNodesPlace(@Autowired Orders orders, @Autowired ApplicationContext context) {
        orders.place("A");
        context.publishEvent(new OrderPlaced("B"));
        OnH2Test.assertActuatorIsContent(context);

        verify(waybill).publish(new OrderPlaced("A"));
        verify(waybill).publish(new OrderPlaced("B"));
        verifyNoMoreInteractions(waybill);
    }

    @Test
    void soDoesOneThatIsDeclaredAsABean() {
        Waybill own = mock(Waybill.class);
        try (var app = with(own).properties("app.features=ACTUATOR").run()) {
            app.getBean(Orders.class).place("A");

            OnH2Test.assertActuatorIsContent(app);
            assertThat(app.containsBean("waybillLifecycle")).isFalse();
            verify(own).publish(new OrderPlaced("A"));
        }
    }

    @Test
    void aNodeOfTheApplicationsOwnMayNotLeaveListenersUnserved() {
        try (var kit = WaybillTestKit.startInMemory(Waybill.builder(WaybillTestKit.noDatabase()))) {
            assertThatThrownBy(with(kit.waybill())::run).hasMessageContainingAll("book()", "never be called");
        }
    }

    @Test
    void norMayAWrapperInProduction() {
        assertThatThrownBy(
                        CompletableFuture.runAsync(with(mock(Waybill.class))::run, task -> new Thread(task).start())
                                ::get)
                .hasMessageContainingAll("book()", "never be called");
    }

    @Test
    void outsideSpringsTestsThePropertyDoesNothingAndTheErrorNamesIt() {
        assertThatThrownBy(shop().properties(Shop.IN_MEMORY)::run)
                .hasMessageContainingAll("The database is H2", "waybill-testkit", Shop.IN_MEMORY);
    }

    private static SpringApplicationBuilder with(Waybill own) {
        return shop().initializers(
                        (GenericApplicationContext context) -> context.registerBean("own", Waybill.class, () -> own));
    }

    private static SpringApplicationBuilder shop() {
        return new SpringApplicationBuilder(Shop.class)
                .properties(Shop.NO_WEB)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false);
    }
}
