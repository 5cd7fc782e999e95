package dev.waybill.internal.background;

import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether a job is failing. It logs the start and the end of an outage, and not every try in between. */
public final class Trouble {

    private static final Logger log = LoggerFactory.getLogger(Trouble.class);

    private final String job;
    private volatile @Nullable String problem;

    /** The job completes the sentence "Cannot ...". */
    public Trouble(String job) {
        this.job = job;
    }

    public void failed(Throwable error) {
        boolean first = problem == null;
        String now = "Cannot " + job + ": " + ErrorText.brief(error);
        problem = now;
        if (!first) {
            log.debug("{}", now);
        } else if (error instanceof SQLException) {
            log.warn("{} (Waybill keeps trying)", now);
        } else {
            log.error("{} (Waybill keeps trying)", now, error);
        }
    }

    public void succeeded() {
        if (problem != null) {
            problem = null;
            log.info("Able to {} again.", job);
        }
    }

    public Optional<String> problem() {
        return Optional.ofNullable(problem);
    }
}
