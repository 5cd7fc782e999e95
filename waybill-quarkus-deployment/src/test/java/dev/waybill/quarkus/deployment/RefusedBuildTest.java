package dev.waybill.quarkus.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.waybill.quarkus.WaybillListener;
import io.quarkus.test.QuarkusUnitTest;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** That the build asks, and lists every mistake. {@link ListenerMethodsTest} has the rest of them. */
class RefusedBuildTest {

    @RegisterExtension
    static final QuarkusUnitTest application = new QuarkusUnitTest()
            .withEmptyApplication()
            .assertException(refusal -> assertThat(refusal)
                    .hasMessageContainingAll(
                            "Apart.on() is @Transactional(REQUIRES_NEW)",
                            "Unscoped.on() would never be called",
                            "Heir.on() would never be called"));

    @Singleton
    static class Apart {
        @Transactional(Transactional.TxType.REQUIRES_NEW)
        @WaybillListener(value = "a", types = "a.b")
        void on(String text) {}
    }

    static class Unscoped {
        @WaybillListener(value = "b", types = "a.b")
        void on(String text) {}
    }

    abstract static class Projector {
        @WaybillListener(value = "c", types = "a.b")
        void on(String text) {}
    }

    static class Heir extends Projector {}

    @Test
    void theBuildFails() {
        fail("The application was built.");
    }
}
