package dev.waybill.testkit;

import dev.waybill.Waybill;
import java.util.List;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;

/** Adds the kit to the context of a test that asks for it. The starter hands a {@code ManualDelivery} bean to its node. */
final class SpringBeans implements ContextCustomizerFactory {

    static final String HARNESS = "waybillTestHarness";

    /** Only this class reads it, and only Spring's test framework calls this class. So it does nothing in production. */
    private static final String IN_MEMORY = "waybill.testkit.in-memory";

    static boolean areWantedBy(Class<?> testClass) {
        return TestContextAnnotationUtils.hasAnnotation(testClass, AutoConfigureWaybillTestKit.class);
    }

    @Override
    public ContextCustomizer createContextCustomizer(
            Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
        return new Customizer(areWantedBy(testClass));
    }

    /** A record, so that tests which are alike share a context. */
    private record Customizer(boolean annotated) implements ContextCustomizer {

        @Override
        public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
            boolean inMemory = context.getEnvironment().getProperty(IN_MEMORY, Boolean.class, false);
            if (annotated || inMemory) {
                Harness harness = new Harness(() -> context.getBean(Waybill.class));
                context.getBeanFactory().registerSingleton(HARNESS, harness);
                context.getBeanFactory().registerSingleton("waybillManualDelivery", harness.delivery(inMemory));
                context.getBeanFactory().registerSingleton("waybillTestKit", new WaybillTestKit(harness));
            }
        }
    }
}
