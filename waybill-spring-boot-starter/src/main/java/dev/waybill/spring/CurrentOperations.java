package dev.waybill.spring;

import dev.waybill.Operations;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Passes each call to the node of the moment, since a context that starts again has a new one. */
record CurrentOperations(Supplier<Operations> current) implements InvocationHandler {

    static Operations of(Supplier<Operations> current) {
        return (Operations) Proxy.newProxyInstance(
                Operations.class.getClassLoader(), new Class<?>[] {Operations.class}, new CurrentOperations(current));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals("equals")) {
            return proxy == arguments[0];
        }
        try {
            Object result = method.invoke(method.getDeclaringClass() == Object.class ? this : current.get(), arguments);
            return switch (method.getName()) {
                case "as" -> of(() -> current.get().as((String) arguments[0]));
                case "forTenant" -> of(() -> current.get().forTenant((String) arguments[0]));
                default -> result;
            };
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }
}
