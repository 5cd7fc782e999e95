package dev.waybill.spi;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Public only so that Waybill's own modules can reach it. It may change in any release, so do not call or implement it,
 * and keep all modules at one version.
 *
 * <p>Handing one module's object to another is always fine, as in {@code builder.schemas(schemas)}. Compiled programs
 * name such a parameter's type, which is why it is not in an internal package.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface InternalApi {}
