package dev.waybill.internal.event;

import dev.waybill.EventKey;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the member of a payload class that is marked {@link EventKey}. */
public final class KeyMember {

    private KeyMember() {}

    static Optional<Function<Object, ?>> readerFor(Class<?> payloadClass) {
        // By name, because a record component's annotation lands on both its field and its accessor.
        Map<String, AccessibleObject> marked = new TreeMap<>();
        collect(payloadClass, marked);
        if (marked.size() > 1) {
            throw new IllegalArgumentException(payloadClass.getName() + " marks " + marked.keySet()
                    + " with @EventKey. Mark one member, such as a method that joins them.");
        }
        return marked.values().stream().findFirst().map(member -> reader(payloadClass, member));
    }

    public static Optional<String> nameIn(Class<?> payloadClass) {
        Map<String, AccessibleObject> marked = new TreeMap<>();
        collect(payloadClass, marked);
        return marked.keySet().stream().findFirst();
    }

    private static void collect(@Nullable Class<?> type, Map<String, AccessibleObject> marked) {
        if (type == null) {
            return;
        }
        for (Method method : type.getDeclaredMethods()) {
            if (method.isAnnotationPresent(EventKey.class)) {
                marked.putIfAbsent(method.getName(), method);
            }
        }
        for (Field field : type.getDeclaredFields()) {
            if (field.isAnnotationPresent(EventKey.class)) {
                marked.putIfAbsent(field.getName(), field);
            }
        }
        collect(type.getSuperclass(), marked);
        for (Class<?> implemented : type.getInterfaces()) {
            collect(implemented, marked);
        }
    }

    private static Function<Object, ?> reader(Class<?> payloadClass, AccessibleObject member) {
        if (member instanceof Method method && method.getParameterCount() > 0) {
            throw new IllegalArgumentException(member + " is marked @EventKey. Mark a method without parameters.");
        }
        if (!member.trySetAccessible()) {
            throw new IllegalArgumentException("Waybill cannot read the key of " + payloadClass.getName()
                    + ". Open its package to the module dev.waybill, or give the key with the builder's eventType().");
        }
        return payload -> {
            try {
                return member instanceof Method method ? method.invoke(payload) : ((Field) member).get(payload);
            } catch (InvocationTargetException e) {
                throw new IllegalArgumentException(member + " threw when asked for the event's key.", e.getCause());
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        };
    }
}
