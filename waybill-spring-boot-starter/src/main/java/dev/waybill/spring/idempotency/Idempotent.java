package dev.waybill.spring.idempotency;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Puts a controller's method behind the {@link dev.waybill.RequestGuard}. It runs in a transaction of the application's
 * own manager, and its response commits with its work. A repeat with the same {@code Idempotency-Key} gets that response.
 *
 * <p>The method must answer on the request's thread, and not with a view. A {@code @Transactional} beside this annotation
 * gives the transaction its isolation level. Keys belong to the request's principal, or to whom a {@link CallerResolver}
 * names.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface Idempotent {

    /** If false, a request without a key runs as if this annotation were not there. Otherwise it gets 400. */
    boolean required() default true;

    /** The largest request body, which is held in memory. A larger one gets 413. Forms and uploads have the server's limits. */
    int maxBodyBytes() default 1 << 20;
}
