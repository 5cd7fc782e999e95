package dev.waybill.quarkus.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.quarkus.test.QuarkusUnitTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WrongDataSourceTest {

    @RegisterExtension
    static final QuarkusUnitTest application = new QuarkusUnitTest()
            .withEmptyApplication()
            .overrideRuntimeConfigKey("waybill.datasource", "nope")
            .assertException(refusal ->
                    assertThat(refusal).hasStackTraceContaining("set waybill.datasource to the name of an active one"));

    @Test
    void theStartSaysWhatToSet() {
        fail("The application started.");
    }
}
