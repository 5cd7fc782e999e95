package dev.waybill.internal.background;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;

/** The threads and timers that one database's listeners run on. */
public interface Pool extends Executor {

    /** For a task that another one waits for, and that must therefore not wait in line. */
    default Executor atOnce() {
        return this;
    }

    /** What is scheduled may still run after the stop. */
    ScheduledExecutorService timers();

    /** Takes no more tasks, waits so long for those that it has, and then interrupts them. */
    void stop(Duration patience);
}
