package dev.waybill.quarkus;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a bean's method a listener whose effect is outside the database: a mail, a payment, an HTTP call. It runs in no
 * transaction, and at least once per event. {@link dev.waybill.ExternalListener} explains the options.
 *
 * <p>The method returns nothing, and takes a payload or an {@link dev.waybill.ExternalEvent}, which has the idempotency
 * key. Names, expressions and durations are as for {@link WaybillListener}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface WaybillExternalListener {

    /** As {@link WaybillListener#value}. */
    String value();

    /** As {@link WaybillListener#types}. */
    String[] types() default {};

    /** As {@link WaybillListener#startFrom}. */
    String startFrom() default "";

    /** As {@link WaybillListener#formerly}. */
    String[] formerly() default {};

    /** Runs a key's events at the same time. */
    boolean unordered() default false;

    /** As {@link WaybillListener#keepSealed}. */
    boolean keepSealed() default false;

    /** As {@link WaybillListener#timeout}. */
    String timeout() default "";

    /** As {@link WaybillListener#retry}. */
    WaybillRetry retry() default @WaybillRetry;

    /** How many calls may run at once on this node. The default is 16. */
    String concurrency() default "";

    /** The most calls per period on this node, such as {@code 50/1s}. */
    String rateLimit() default "";

    /** How many calls may run at once on all nodes together. */
    String totalConcurrency() default "";

    /** The most calls per period on all nodes together, such as {@code 50/1s}. */
    String totalRateLimit() default "";

    /** How many of one tenant's calls may run at once, on all nodes together. */
    String tenantConcurrency() default "";

    /** The most of one tenant's calls per period, on all nodes together, such as {@code 5/1s}. */
    String tenantRateLimit() default "";

    /** An event that is older than this is not sent, and is recorded as expired. */
    String expireAfter() default "";

    /** How long {@link dev.waybill.ServiceDown} spends no attempts. The default is for ever. */
    String maxOutage() default "";

    /** How long a call stays this node's without being renewed. By default it outlasts the timeout. */
    String lease() default "";

    /** Leaves out events that came in through an inbox. */
    boolean withoutIncoming() default false;

    /** After an unknown outcome, makes the event FAILED and does not send it again. */
    boolean parkWhenUnsure() default false;

    /**
     * The name of a method of the same bean, {@code boolean name(ExternalEvent<?> event)}, that is asked after an unknown
     * outcome whether the effect is already there.
     */
    String askFirst() default "";
}
