package dev.waybill.quarkus;

import java.lang.annotation.Documented;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A listener's own retry schedule. Once any part is given, the others are those of {@link dev.waybill.Retry#DEFAULT}, or
 * of {@link dev.waybill.Retry#DEFAULT_EXTERNAL} for an external listener.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({})
public @interface WaybillRetry {

    /** How many in all, the first included. */
    String attempts() default "";

    /** The delay after the first attempt, which doubles after each. */
    String firstDelay() default "";

    /** The delay's ceiling. */
    String maxDelay() default "";
}
