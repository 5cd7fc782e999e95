package dev.waybill.spring;

import dev.waybill.Endpoints;
import dev.waybill.Operations;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Passes each call to the node of the moment, since a context that starts again has a new one. */
record CurrentNode(Callable<?> current) implements InvocationHandler {

    static <T> T offering(Class<T> type, Callable<?> current) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, new CurrentNode(current)));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals("equals")) {
            return proxy == arguments[0];
        }
        try {
            Object result =
                    method.invoke(method.getDeclaringClass() == Object.class ? this : current.call(), arguments);
            Class<?> type = method.getReturnType();
            return type == Operations.class || type == Endpoints.class
                    ? offering(type, () -> method.invoke(current.call(), arguments))
                    : result;
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }
}
