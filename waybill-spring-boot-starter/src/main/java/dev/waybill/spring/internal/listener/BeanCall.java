package dev.waybill.spring.internal.listener;

import dev.waybill.settings.listener.Framework;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.ReflectionUtils;

/** Calls a method on a bean as other beans would: through its proxy, if it has one. */
final class BeanCall implements Framework.Call {

    private final BeanFactory beans;
    private final BeanMethod listener;
    private final Method declared;
    private volatile @Nullable Method invocable;

    BeanCall(BeanFactory beans, BeanMethod listener, Method declared) {
        this.beans = beans;
        this.listener = listener;
        this.declared = declared;
    }

    /** Creates the bean if it is lazy, so that its mistakes stop the start and not the first event. */
    void verify() {
        invocableOn(beans.getBean(listener.beanName()));
    }

    @Override
    public @Nullable Object invoke(Object... arguments) throws Exception {
        Object bean = beans.getBean(listener.beanName());
        try {
            return invocableOn(bean).invoke(bean, arguments);
        } catch (InvocationTargetException e) {
            ReflectionUtils.rethrowException(e.getTargetException());
            throw e;
        }
    }

    private Method invocableOn(Object bean) {
        Method method = invocable;
        if (method == null) {
            method = select(bean);
            ReflectionUtils.makeAccessible(method);
            invocable = method;
        }
        return method;
    }

    private Method select(Object bean) {
        // A subclass proxy would run such a method on itself, where no field is set.
        if (AopUtils.isCglibProxy(bean) && (declared.getModifiers() & (Modifier.FINAL | Modifier.PRIVATE)) != 0) {
            throw listener.mistake("is on a proxied bean, which cannot pass on calls to " + declared.getName()
                    + "(). Make that method neither private nor final.");
        }
        if (declared.getDeclaringClass().isInstance(bean)) {
            return declared;
        }
        // A generic interface has it under other parameter types.
        return Stream.of(bean.getClass().getInterfaces())
                .flatMap(exposed -> Stream.of(exposed.getMethods()))
                .filter(method -> AopUtils.getMostSpecificMethod(method, listener.beanClass())
                        .equals(declared))
                .findFirst()
                .orElseThrow(() -> listener.mistake(
                        "is on a bean whose proxy has only its interfaces' methods. Declare " + declared.getName()
                                + "() in one of them, or set spring.aop.proxy-target-class=true."));
    }
}
