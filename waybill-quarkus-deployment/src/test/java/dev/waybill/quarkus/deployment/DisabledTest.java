package dev.waybill.quarkus.deployment;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.waybill.Waybill;
import io.quarkus.test.QuarkusUnitTest;
import jakarta.inject.Inject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** There is no database, so a node would fail the start. */
class DisabledTest {

    @RegisterExtension
    static final QuarkusUnitTest application =
            new QuarkusUnitTest().withEmptyApplication().overrideRuntimeConfigKey("waybill.enabled", "false");

    @Inject
    Waybill waybill;

    @Test
    void anEventIsRefusedAndNotDropped() {
        assertThatIllegalStateException()
                .isThrownBy(() -> waybill.publish("anything"))
                .withMessageContaining("waybill.enabled is false");
    }
}
