package dev.waybill.spring.internal.listener;

import dev.waybill.spring.WaybillExternalListener;
import dev.waybill.spring.WaybillListener;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.SpringProxy;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.stereotype.Component;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils.MethodFilter;

/** Finds listener methods by the beans' classes. It creates no bean. */
final class Scanner {

    private static final List<Class<? extends Annotation>> ANNOTATIONS =
            List.of(WaybillListener.class, WaybillExternalListener.class);

    private Scanner() {}

    static List<BeanMethod> scan(ConfigurableListableBeanFactory beans) {
        List<BeanMethod> found = new ArrayList<>();
        for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
            Class<?> type = ScopedProxyUtils.isScopedTarget(name) ? null : classOf(beans, name);
            if (type != null && !isFramework(type)) {
                ANNOTATIONS.forEach(annotation -> found.addAll(methodsOf(name, type, annotation)));
            }
        }
        return found;
    }

    /** Spring's own rule for {@code @EventListener}. Applications such as PetClinic live in its packages. */
    private static boolean isFramework(Class<?> type) {
        return type.getName().matches("(java|org\\.springframework)\\..*")
                && !AnnotatedElementUtils.hasAnnotation(type, Component.class);
    }

    /** Sorted, because order decides between overlapping patterns, and reflection has none. */
    private static List<BeanMethod> methodsOf(String name, Class<?> type, Class<? extends Annotation> annotation) {
        MethodFilter annotated = method -> on(method, annotation).isPresent();
        return MethodIntrospector.selectMethods(type, annotated).stream()
                .sorted(Comparator.comparing(Method::getName).thenComparing(Method::toString))
                .map(method -> new BeanMethod(name, type, method, on(method, annotation)))
                .toList();
    }

    private static MergedAnnotation<?> on(Method method, Class<? extends Annotation> annotation) {
        return MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY).get(annotation);
    }

    private static @Nullable Class<?> classOf(ConfigurableListableBeanFactory beans, String name) {
        String scoped = ScopedProxyUtils.getTargetBeanName(name);
        String target = beans.containsBeanDefinition(scoped) ? scoped : name;
        if (beans.containsBeanDefinition(target)
                && beans.getMergedBeanDefinition(target).getAttribute(AutoProxyUtils.ORIGINAL_TARGET_CLASS_ATTRIBUTE)
                        instanceof Class<?> original) {
            return ClassUtils.getUserClass(original);
        }
        Class<?> type = beans.getType(target, false);
        if (type != null && SpringProxy.class.isAssignableFrom(type) && beans.containsSingleton(target)) {
            type = AopProxyUtils.ultimateTargetClass(beans.getBean(target));
        }
        return type == null ? null : ClassUtils.getUserClass(type);
    }
}
