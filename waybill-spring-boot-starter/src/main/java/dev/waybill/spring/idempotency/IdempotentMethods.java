package dev.waybill.spring.idempotency;

import dev.waybill.SetupException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.http.HttpEntity;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils.MethodFilter;
import org.springframework.web.bind.annotation.RequestMapping;

/** Refuses, at the start, an {@link Idempotent} that could not keep its promise. */
final class IdempotentMethods {

    /** By name, since Spring MVC may be absent. */
    private static final List<String> ANSWER_LATER = List.of(
            "java.util.concurrent.Callable",
            "java.util.concurrent.CompletionStage",
            "java.util.concurrent.Future",
            "org.springframework.web.context.request.async.DeferredResult",
            "org.springframework.web.context.request.async.WebAsyncTask",
            "org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter",
            "org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody");

    private static final Set<Integer> COMMIT_APART = Set.of(
            TransactionDefinition.PROPAGATION_REQUIRES_NEW,
            TransactionDefinition.PROPAGATION_NOT_SUPPORTED,
            TransactionDefinition.PROPAGATION_NEVER);

    private final TransactionAttributeSource transactions = new AnnotationTransactionAttributeSource(false);

    static void check(ListableBeanFactory beans, boolean served) {
        IdempotentMethods methods = new IdempotentMethods();
        for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
            Class<?> type = beans.getType(name, false);
            if (type != null
                    && (!type.getName().startsWith("org.springframework.")
                            || AnnotatedElementUtils.hasAnnotation(type, Component.class))) {
                methods.check(ClassUtils.getUserClass(type), served);
            }
        }
    }

    /** What the method's own {@code @Transactional} asks for, or Spring's defaults. */
    TransactionDefinition transactionOf(Method method, Class<?> type) {
        return Objects.requireNonNullElse(
                transactions.getTransactionAttribute(method, type), TransactionDefinition.withDefaults());
    }

    private void check(Class<?> type, boolean served) {
        MethodFilter marked = method -> AnnotatedElementUtils.hasAnnotation(method, Idempotent.class);
        for (Method method : MethodIntrospector.selectMethods(type, marked)) {
            String problem = served ? problemOf(method, type) : "needs Spring MVC. Elsewhere, call requestGuard().";
            if (problem != null) {
                throw new SetupException(
                        "The @Idempotent method " + type.getName() + "." + method.getName() + " " + problem);
            }
        }
    }

    private @Nullable String problemOf(Method method, Class<?> type) {
        if (!AnnotatedElementUtils.hasAnnotation(method, RequestMapping.class)) {
            return "handles no request. Put the annotation on the controller's method.";
        }
        if (answersLater(method, type)) {
            return "answers asynchronously, so its response could not commit with its work. Return the value itself.";
        }
        if (COMMIT_APART.contains(transactionOf(method, type).getPropagationBehavior())) {
            return "has a @Transactional that would leave the request's transaction. Use the propagation REQUIRED.";
        }
        return Objects.requireNonNull(AnnotatedElementUtils.findMergedAnnotation(method, Idempotent.class))
                                .maxBodyBytes()
                        < 0
                ? "has a negative maxBodyBytes."
                : null;
    }

    private static boolean answersLater(Method method, Class<?> type) {
        ResolvableType returned = ResolvableType.forMethodReturnType(method, type);
        ClassLoader loader = type.getClassLoader();
        return KotlinDetector.isSuspendingFunction(method)
                || Stream.of(returned, returned.as(HttpEntity.class).getGeneric())
                        .map(ResolvableType::toClass)
                        .anyMatch(value ->
                                ReactiveAdapterRegistry.getSharedInstance().getAdapter(value) != null
                                        || ANSWER_LATER.stream()
                                                .filter(name -> ClassUtils.isPresent(name, loader))
                                                .anyMatch(name -> ClassUtils.resolveClassName(name, loader)
                                                        .isAssignableFrom(value)));
    }
}
