package dev.waybill.testkit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * On a Spring Boot test, stops the application's node from delivering by itself, and adds a {@link WaybillTestKit} bean
 * that delivers when the test says so. <b>Waybill's tables are emptied before and after each test.</b>
 *
 * <p>A test that is {@code @Transactional} can assert what it has published. To deliver, it must commit first.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface AutoConfigureWaybillTestKit {}
