package dev.waybill.quarkus.internal;

import dev.waybill.settings.listener.Framework;
import io.quarkus.arc.Arc;
import io.quarkus.arc.ClientProxy;
import io.quarkus.arc.InjectableBean;
import io.quarkus.arc.InstanceHandle;
import jakarta.enterprise.context.Dependent;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Calls a method on a bean with its interceptors, and in a request context. */
final class BeanCall implements Framework.Call {

    private final InjectableBean<Object> bean;
    private final Method method;

    BeanCall(BeanMethod listener, Method method) {
        this.bean = Arc.container().bean(listener.beanId());
        this.method = method;
        method.setAccessible(true);
    }

    @Override
    public @Nullable Object invoke(Object... arguments) throws Exception {
        try (RequestScope scope = RequestScope.enter()) {
            InstanceHandle<Object> handle = Arc.container().instance(bean);
            try {
                // A client proxy does not pass on every method. The interceptors are in the subclass behind it.
                return method.invoke(ClientProxy.unwrap(handle.get()), arguments);
            } catch (InvocationTargetException e) {
                if (e.getCause() instanceof Error error) {
                    throw error;
                }
                throw e.getCause() instanceof Exception thrown ? thrown : e;
            } finally {
                if (bean.getScope() == Dependent.class) {
                    handle.destroy();
                }
            }
        }
    }
}
