package dev.waybill.spring.listeners;

import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.spring.internal.listener.AnnotatedListeners;
import java.util.List;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.mock.env.MockEnvironment;
import org.springframework.test.util.ReflectionTestUtils;

/** The listeners that some beans' annotations describe, without the cost of an application. */
final class Scanned {

    private Scanned() {}

    static List<Object> listenersOf(Class<?>... beans) {
        try (var context = new AnnotationConfigApplicationContext(beans)) {
            MockEnvironment properties =
                    new MockEnvironment().withProperty("lanes", " 8 ").withProperty("old", "books, journal");
            WaybillBuilder builder = Waybill.builder(new DriverManagerDataSource());
            AnnotatedListeners listeners = new AnnotatedListeners(context.getBeanFactory());
            listeners.addTo(builder, properties::resolveRequiredPlaceholders);
            listeners.verify();
            return List.copyOf((List<?>) ReflectionTestUtils.getField(builder, "listeners"));
        }
    }
}
