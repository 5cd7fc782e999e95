package dev.waybill;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks personal data in a payload, as {@code "x-gdpr-sensitive": true} does in a schema. The value is sealed before it
 * is stored, and opened just before a listener gets it. The node needs a keyring, from {@code waybill-schema}.
 *
 * <p>It may stand on a record component, a field, a getter or a constructor's parameter.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER})
public @interface Sensitive {

    /** Whether events can be found, and erased, by this value. It must be text or a number. */
    boolean blindIndex() default false;

    /** The role of the {@link Subject} whom it is about, where subjects have roles. */
    String of() default "";
}
