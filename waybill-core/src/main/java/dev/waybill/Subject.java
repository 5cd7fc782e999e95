package dev.waybill;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the id of the person whom the {@link Sensitive} values in the same object, and in the objects inside it, are
 * about, as {@code x-gdpr-subject} does in a schema. Those values are sealed with that person's own key, so that
 * destroying the key erases every copy of them.
 *
 * <p>The id must be written as text or a number, and may itself be {@link Sensitive}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER})
public @interface Subject {

    /** A role, such as {@code payer}, where one object is about several people. {@link Sensitive#of} names it. */
    String value() default "";
}
