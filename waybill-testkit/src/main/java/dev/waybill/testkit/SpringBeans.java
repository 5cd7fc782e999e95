package dev.waybill.testkit;

import dev.waybill.Waybill;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;

/** Adds the kit to an annotated test's context. The starter hands a {@code ManualDelivery} bean to its node. */
final class SpringBeans implements ContextCustomizerFactory {

    static boolean areWantedBy(Class<?> testClass) {
        return TestContextAnnotationUtils.hasAnnotation(testClass, AutoConfigureWaybillTestKit.class);
    }

    @Override
    public @Nullable ContextCustomizer createContextCustomizer(
            Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
        return areWantedBy(testClass) ? new Customizer() : null;
    }

    /** All are equal, so that annotated tests share a context. */
    private record Customizer() implements ContextCustomizer {

        @Override
        public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
            Harness harness = new Harness(() -> context.getBean(Waybill.class));
            context.getBeanFactory().registerSingleton("waybillManualDelivery", harness);
            context.getBeanFactory().registerSingleton("waybillTestKit", new WaybillTestKit(harness));
        }
    }
}
