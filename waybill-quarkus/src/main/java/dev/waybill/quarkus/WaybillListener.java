package dev.waybill.quarkus;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a bean's method a transactional listener. It runs in a new JTA transaction and a request context, so
 * Hibernate and {@code @Transactional} services join it, and their writes commit exactly once per event.
 *
 * <p>The method returns nothing. It takes a payload or an {@link dev.waybill.Event}, or a {@code List} of either to get
 * the waiting events as a batch. It may also take the {@link dev.waybill.Transaction}.
 *
 * <p>Methods that give the same name are one listener, which keeps order per key across their types. An option may stand
 * on any of them. All text may hold <code>${expressions}</code>, and empty text means the default. Durations are
 * written as {@code 500ms}, {@code 30s}, {@code 1h30m} or {@code 7d}.
 *
 * @see WaybillExternalListener
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface WaybillListener {

    /** The listener's name, which is its identity in the database. */
    String value();

    /** Event types or patterns such as {@code sales.*}. The default is the type that the payload's class names. */
    String[] types() default {};

    /** {@code beginning}, {@code now} or an ISO time. Needed if wanted events were published before the first start. */
    String startFrom() default "";

    /** Earlier names, whose progress and claims it takes over. */
    String[] formerly() default {};

    /** Lets a key's later events pass one that is failing. */
    boolean unordered() default false;

    /** Hands over sensitive fields as their envelopes, and so needs no keys. */
    boolean keepSealed() default false;

    /** How long one call may take before it is a failed attempt. The default is 30 s. */
    String timeout() default "";

    /** The retry schedule. The default is the node's. */
    WaybillRetry retry() default @WaybillRetry;

    /**
     * How many of its transactions may run at once, on all nodes together: 1 to 64. Without it, a new listener uses as
     * many as help it to keep up.
     */
    String lanes() default "";

    /** Runs waiting events in one transaction. They then share their locks and the persistence context. */
    boolean grouped() default false;

    /** The most events in a group or a batch, 500 by default. It implies {@link #grouped}. */
    String maxEvents() default "";

    /** How long a group goes on taking events, 50 ms by default. It implies {@link #grouped}. */
    String maxTime() default "";
}
