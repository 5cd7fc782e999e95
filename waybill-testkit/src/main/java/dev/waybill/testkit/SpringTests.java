package dev.waybill.testkit;

import org.springframework.test.context.TestContext;
import org.springframework.test.context.support.AbstractTestExecutionListener;

/** Tells the kit when each of Spring's tests begins and ends. */
final class SpringTests extends AbstractTestExecutionListener {

    /** Outside the test's transaction, at 4000, and its {@code @Sql} scripts, which may publish. */
    @Override
    public int getOrder() {
        return 3900;
    }

    /** Without the annotation a test may have no node, as a slice or one with a mock has not. */
    @Override
    public void beforeTestMethod(TestContext test) {
        if (SpringBeans.areWantedBy(test.getTestClass())
                || (hasKit(test) && harness(test).hasNode())) {
            harness(test).beginTest();
        }
    }

    @Override
    public void afterTestMethod(TestContext test) {
        if (hasKit(test)) {
            harness(test).endTest();
        }
    }

    private static boolean hasKit(TestContext test) {
        return test.hasApplicationContext() && test.getApplicationContext().containsBean(SpringBeans.HARNESS);
    }

    private static Harness harness(TestContext test) {
        return test.getApplicationContext().getBean(Harness.class);
    }
}
