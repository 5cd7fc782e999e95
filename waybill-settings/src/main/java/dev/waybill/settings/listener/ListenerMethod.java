package dev.waybill.settings.listener;

import dev.waybill.SetupException;
import java.lang.reflect.Method;
import java.util.Map;

/** An annotated method of a bean that need not exist yet. */
public interface ListenerMethod {

    Class<?> beanClass();

    Method method();

    boolean isExternal();

    /** The annotation's attributes by name. Those of an annotation inside it are a map too. */
    Map<String, Object> attributes();

    /** Refuses whatever of the framework's would let the event count as done apart from the method's work. */
    void requireSound();

    default String place() {
        return beanClass().getName() + "." + method().getName() + "()";
    }

    /** The text goes on from the method's name. */
    default SetupException mistake(String text) {
        return new SetupException("The listener method " + place() + " " + text);
    }
}
