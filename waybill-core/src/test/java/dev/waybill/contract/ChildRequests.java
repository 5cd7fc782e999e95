package dev.waybill.contract;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * A process that is at every step of a request at once. Request n stops for good after its n-th statement or commit, until
 * one gets through. Its argument is a URL.
 */
final class ChildRequests {

    static final String READY = "requests under way: ";

    private static final ThreadLocal<Runnable> AFTER_EACH_STEP = ThreadLocal.withInitial(() -> () -> {});

    private ChildRequests() {}

    public static void main(String[] arguments) throws Exception {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(arguments[0]);
        pool.setMinimumIdle(0);
        pool.setMaximumPoolSize(20);
        Waybill waybill = Waybill.builder(
                        Interludes.in(pool, connection -> AFTER_EACH_STEP.get().run()))
                .publishOnly()
                .start();
        AtomicBoolean through = new AtomicBoolean();
        int count = 0;
        while (!through.get()) {
            int[] left = {++count};
            String key = "k" + count;
            CountDownLatch settled = new CountDownLatch(1);
            new Thread(() -> {
                        AFTER_EACH_STEP.set(() -> {
                            if (--left[0] == 0) {
                                settled.countDown();
                                while (true) {
                                    LockSupport.park();
                                }
                            }
                        });
                        RequestGuardTest.pay(waybill, RequestGuardTest.request(key));
                        through.set(true);
                        settled.countDown();
                    })
                    .start();
            Wait.on(settled);
        }
        System.out.println(READY + count + ".");
        // Ends with the test's JVM, should that die first.
        System.in.readAllBytes();
        System.exit(0);
    }
}
