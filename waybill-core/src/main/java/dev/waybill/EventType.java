package dev.waybill;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Names the type of the events that carry this class. Only the name is stored, so the class can be renamed. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface EventType {

    /** A dotted name whose first part is the module, such as {@code sales.invoice.paid}. */
    String value();

    /**
     * The version of the type that this class is for. It travels with each event. Raise it when older events no longer
     * fit, and give the builder an {@link Upcaster} from the version before.
     */
    int version() default 1;
}
