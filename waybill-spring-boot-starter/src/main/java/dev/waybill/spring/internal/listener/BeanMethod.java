package dev.waybill.spring.internal.listener;

import dev.waybill.settings.listener.ListenerMethod;
import dev.waybill.spring.WaybillExternalListener;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import org.springframework.context.event.EventListener;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.interceptor.TransactionAttribute;

/** A listener method as Spring's beans and annotations give it. */
record BeanMethod(String beanName, Class<?> beanClass, Method method, MergedAnnotation<?> annotation)
        implements ListenerMethod {

    private static final List<Propagation> JOINING =
            List.of(Propagation.REQUIRED, Propagation.MANDATORY, Propagation.SUPPORTS, Propagation.NESTED);

    /** By name, since an application need have none of them. */
    private static final List<String> RETRYING = List.of(
            "org.springframework.retry.annotation.Retryable",
            "org.springframework.resilience.annotation.Retryable",
            "io.github.resilience4j.retry.annotation.Retry");

    @Override
    public boolean isExternal() {
        return annotation.getType().equals(WaybillExternalListener.class);
    }

    @Override
    public Map<String, Object> attributes() {
        return annotation.asMap(MergedAnnotation.Adapt.ANNOTATION_TO_MAP);
    }

    @Override
    public void requireSound() {
        if (AnnotatedElementUtils.hasAnnotation(method, Async.class)
                || AnnotatedElementUtils.hasAnnotation(beanClass, Async.class)) {
            throw mistake("is @Async, so its event would count as done before it has run."
                    + " Remove @Async: listeners already run in the background.");
        }
        if (AnnotatedElementUtils.hasAnnotation(method, EventListener.class)) {
            throw mistake("is also one of Spring's event listeners, so it would run twice. Remove that annotation.");
        }
        for (String retrying : RETRYING) {
            if (!isExternal() && (has(method, retrying) || has(beanClass, retrying))) {
                throw mistake("is retried by @" + retrying + " inside the listener's one transaction, so the work of"
                        + " every try would commit. Remove it, and give the listener retry = @WaybillRetry(...).");
            }
        }
        TransactionAttribute own =
                new AnnotationTransactionAttributeSource(false).getTransactionAttribute(method, beanClass);
        if (!isExternal()
                && own != null
                && JOINING.stream().noneMatch(joining -> joining.value() == own.getPropagationBehavior())) {
            throw mistake("has a propagation that leaves the listener's transaction, so its work could be applied"
                    + " twice. Remove the propagation, or make it a @WaybillExternalListener.");
        }
        if (!isExternal() && own != null && own.getIsolationLevel() != TransactionAttribute.ISOLATION_DEFAULT) {
            throw mistake("asks for an isolation level, which a transaction that it joins cannot give. Listeners run at"
                    + " the pool's level: set that, or lock the rows, and remove the isolation.");
        }
    }

    private static boolean has(AnnotatedElement element, String annotation) {
        return MergedAnnotations.from(element, SearchStrategy.TYPE_HIERARCHY).isPresent(annotation);
    }
}
