package dev.waybill.spring.idempotency;

import dev.waybill.GuardedRequest;
import dev.waybill.GuardedResponse;
import dev.waybill.RequestGuard;
import dev.waybill.Waybill;
import dev.waybill.spring.internal.transaction.TransactionTracker;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.Ordered;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerAdapter;
import org.springframework.web.servlet.ModelAndView;

/**
 * Runs {@link Idempotent} methods inside the guard. Unlike a filter, an adapter comes after the interceptors that may set
 * the tenant, and sees an exception before a handler has turned it into a response.
 */
final class IdempotentAdapter implements HandlerAdapter, PriorityOrdered {

    /** Rolls the transaction back, for an error response that is then sent as it is. */
    private static final class Unstored extends RuntimeException {
        Unstored() {
            super(null, null, false, false);
        }
    }

    private final Waybill waybill;
    private final Supplier<List<HandlerAdapter>> others;
    private final CallerResolver callers;
    private final IdempotentMethods methods = new IdempotentMethods();

    IdempotentAdapter(Waybill waybill, ObjectProvider<HandlerAdapter> adapters, CallerResolver callers) {
        this.waybill = waybill;
        this.callers = callers;
        this.others = SingletonSupplier.of(() -> adapters.orderedStream()
                .filter(adapter -> !(adapter instanceof IdempotentAdapter))
                .toList());
    }

    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE;
    }

    @Override
    public boolean supports(Object handler) {
        return handler instanceof HandlerMethod method && method.hasMethodAnnotation(Idempotent.class);
    }

    @Override
    public @Nullable ModelAndView handle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws Exception {
        HandlerMethod method = (HandlerMethod) handler;
        Idempotent options = Objects.requireNonNull(method.getMethodAnnotation(Idempotent.class));
        List<String> keys = Collections.list(request.getHeaders("Idempotency-Key"));
        if (keys.isEmpty() && !options.required()) {
            return adapterOf(method).handle(request, response, method);
        }
        BufferedRequest buffered = new BufferedRequest(request, options.maxBodyBytes());
        GuardedRequest guarded = buffered.toGuarded()
                .withCaller(callers.callerOf(request))
                .withKey(keys.isEmpty() ? null : String.join(", ", keys));
        int isolation =
                methods.transactionOf(method.getMethod(), method.getBeanType()).getIsolationLevel();
        if (isolation > TransactionDefinition.ISOLATION_READ_UNCOMMITTED) {
            guarded = guarded.withIsolation(isolation);
        }

        RequestGuard guard = waybill.requestGuard();
        HeldResponse held = new HeldResponse(response, guard.maxResponseBytes());
        GuardedResponse answer;
        try {
            answer = guard.handle(guarded, tx -> run(method, buffered, held));
        } catch (Unstored e) {
            answer = held.toGuarded();
        } catch (Exception | Error e) {
            // An exception handler starts afresh, without the Location or the cookie of work that was undone.
            held.discard();
            throw e;
        }
        held.send(answer);
        return null;
    }

    /** Spring 6 requires it, and no longer calls it for a method. */
    @Override
    @SuppressWarnings("deprecation")
    public long getLastModified(HttpServletRequest request, Object handler) {
        return -1;
    }

    private GuardedResponse run(HandlerMethod method, BufferedRequest request, HeldResponse response) throws Exception {
        RequestAttributes outer = RequestContextHolder.currentRequestAttributes();
        RequestContextHolder.setRequestAttributes(new Attributes(request, response, outer));
        try {
            ModelAndView view = adapterOf(method).handle(request, response, method);
            if (view != null && !view.wasCleared()) {
                throw new IllegalStateException("The @Idempotent method " + method + " was rolled back, because a view"
                        + " is rendered too late to be stored. Return a body, or a ResponseEntity with a Location.");
            }
        } finally {
            RequestContextHolder.setRequestAttributes(outer);
        }
        // A success that cannot commit is left to fail at the commit.
        if (response.awaitsErrorPage() || (response.getStatus() >= 400 && TransactionTracker.isRollbackOnly())) {
            throw new Unstored();
        }
        return response.toGuarded();
    }

    private HandlerAdapter adapterOf(HandlerMethod method) {
        return others.get().stream()
                .filter(adapter -> adapter.supports(method))
                .findFirst()
                .orElseThrow();
    }

    /** Gives the same request and response to code that has them injected. Scoped beans still last for the whole request. */
    private static final class Attributes extends ServletRequestAttributes {
        private final RequestAttributes outer;

        Attributes(HttpServletRequest request, HttpServletResponse response, RequestAttributes outer) {
            super(request, response);
            this.outer = outer;
        }

        @Override
        public @Nullable Object getAttribute(String name, int scope) {
            return outer.getAttribute(name, scope);
        }

        @Override
        public void registerDestructionCallback(String name, Runnable callback, int scope) {
            outer.registerDestructionCallback(name, callback, scope);
        }
    }
}
