package dev.waybill.spring.internal.aot;

import dev.waybill.EventType;
import dev.waybill.spring.internal.listener.AnnotatedListeners;
import java.util.List;
import java.util.Objects;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotContribution;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.util.ClassUtils;

/** The application's listener methods, the classes that they take, and the event classes in its packages. */
final class ApplicationHints implements BeanFactoryInitializationAotProcessor {

    @Override
    public BeanFactoryInitializationAotContribution processAheadOfTime(ConfigurableListableBeanFactory beans) {
        return (generation, code) -> {
            ReflectionHints reflection = generation.getRuntimeHints().reflection();
            PayloadHints payloads = new PayloadHints(reflection);
            new AnnotatedListeners(beans).forEach((bean, payload) -> {
                // The method, and the lookup that it names, may be inherited.
                PayloadHints.withSupertypes(bean)
                        .forEach(type -> reflection.registerType(type, MemberCategory.INVOKE_DECLARED_METHODS));
                payloads.add(payload);
            });
            eventClasses(beans).forEach(payloads::add);
        };
    }

    private static List<Class<?>> eventClasses(ConfigurableListableBeanFactory beans) {
        if (!AutoConfigurationPackages.has(beans)) {
            return List.of();
        }
        var scanner = new ClassPathScanningCandidateComponentProvider(false) {
            /** An interface or an abstract class can be an event's type too. */
            @Override
            protected boolean isCandidateComponent(AnnotatedBeanDefinition found) {
                return true;
            }
        };
        ClassLoader loader = beans.getBeanClassLoader();
        scanner.setResourceLoader(new DefaultResourceLoader(loader));
        scanner.addIncludeFilter(new AnnotationTypeFilter(EventType.class));
        return AutoConfigurationPackages.get(beans).stream()
                .flatMap(name -> scanner.findCandidateComponents(name).stream())
                .<Class<?>>map(
                        found -> ClassUtils.resolveClassName(Objects.requireNonNull(found.getBeanClassName()), loader))
                .toList();
    }
}
