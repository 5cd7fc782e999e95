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

    @Override
    public void beforeTestMethod(TestContext test) {
        if (SpringBeans.areWantedBy(test.getTestClass())) {
            harness(test).beginTest();
        }
    }

    @Override
    public void afterTestMethod(TestContext test) {
        if (SpringBeans.areWantedBy(test.getTestClass()) && test.hasApplicationContext()) {
            harness(test).endTest();
        }
    }

    private static Harness harness(TestContext test) {
        return test.getApplicationContext().getBean(Harness.class);
    }
}
