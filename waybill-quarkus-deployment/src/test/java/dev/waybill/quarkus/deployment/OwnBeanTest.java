package dev.waybill.quarkus.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Waybill;
import dev.waybill.quarkus.WaybillListener;
import io.quarkus.test.QuarkusUnitTest;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** There is no database, so a node would fail the start. */
class OwnBeanTest {

    @RegisterExtension
    static final QuarkusUnitTest application = new QuarkusUnitTest()
            .withEmptyApplication()
            .setLogRecordPredicate(record -> record.getLoggerName().startsWith("dev.waybill"))
            .assertLogRecords(records -> assertThat(records)
                    .singleElement()
                    .satisfies(record -> assertThat(record.getMessage()).contains("Beans.on() would never be called")));

    @Singleton
    static class Beans {
        @Produces
        @Singleton
        Waybill fake() {
            return (Waybill) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Waybill.class}, (proxy, method, arguments) -> "faked");
        }

        @WaybillListener(value = "a", types = "a.b")
        void on(String text) {}
    }

    @Inject
    Waybill waybill;

    @Test
    void itTurnsTheNodeOff() {
        assertThat(waybill.publish("anything")).isEqualTo("faked");
    }
}
