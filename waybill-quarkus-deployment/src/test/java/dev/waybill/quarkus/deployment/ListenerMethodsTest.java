package dev.waybill.quarkus.deployment;

import static jakarta.transaction.Transactional.TxType.MANDATORY;
import static jakarta.transaction.Transactional.TxType.NEVER;
import static jakarta.transaction.Transactional.TxType.NOT_SUPPORTED;
import static jakarta.transaction.Transactional.TxType.REQUIRES_NEW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Event;
import dev.waybill.SetupException;
import dev.waybill.quarkus.WaybillExternalListener;
import dev.waybill.quarkus.WaybillListener;
import dev.waybill.quarkus.internal.BeanMethod;
import dev.waybill.settings.listener.Assembly;
import dev.waybill.settings.listener.Signature;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Stereotype;
import jakarta.transaction.Transactional;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.microprofile.faulttolerance.Asynchronous;
import org.eclipse.microprofile.faulttolerance.Fallback;
import org.eclipse.microprofile.faulttolerance.Retry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the build finds and checks, without the cost of one. */
class ListenerMethodsTest {

    record Paid(String id) {}

    @Retention(RetentionPolicy.RUNTIME)
    @interface Refused {
        String value();
    }

    static Stream<Class<?>> refused() {
        return Stream.of(ListenerMethodsTest.class.getDeclaredClasses())
                .filter(bean -> bean.isAnnotationPresent(Refused.class));
    }

    @ParameterizedTest
    @MethodSource("refused")
    void aMistakeIsNamedWithItsMethod(Class<?> bean) {
        assertThatThrownBy(() -> BeanMethod.allOf("id", bean).forEach(Assembly::check))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll(
                        bean.getSimpleName() + ".on()",
                        bean.getAnnotation(Refused.class).value());
    }

    @ParameterizedTest
    @ValueSource(classes = {Inherits.class, Overrides.class, Implements.class, JoinsAfterAll.class, CallsOutside.class})
    void aSoundMethodIsFoundOnce(Class<?> bean) {
        assertThat(BeanMethod.allOf("id", bean)).singleElement().satisfies(method -> {
            Assembly.check(method);
            assertThat(Signature.of(method).payloadClass()).isEqualTo(Paid.class);
        });
    }

    @Test
    void anOverridesOwnAnnotationWins() {
        assertThat(BeanMethod.allOf("id", Overrides.class).get(0).attributes()).containsEntry("value", "own");
    }

    abstract static class Base<T> {
        @WaybillListener("base")
        public void on(T event) {}
    }

    /** Being public, it gets a bridge to the method. */
    public static class Inherits extends Base<List<Event<Paid>>> {}

    static class Overrides extends Base<Paid> {
        @Override
        @WaybillListener("own")
        public void on(Paid paid) {}
    }

    interface Listening<T> {
        @WaybillListener("a")
        void on(T event);
    }

    static class Implements implements Listening<Paid> {
        @Override
        public void on(Paid paid) {}
    }

    @Transactional(REQUIRES_NEW)
    static class JoinsAfterAll {
        @Transactional(MANDATORY)
        @WaybillListener("a")
        void on(Paid paid) {}
    }

    static class CallsOutside {
        @Retry
        @Transactional(REQUIRES_NEW)
        @WaybillExternalListener("a")
        void on(Paid paid) {}
    }

    @Refused("@Transactional(REQUIRES_NEW)")
    static class OverridesAndLeaves extends Base<Paid> {
        @Override
        @Transactional(REQUIRES_NEW)
        public void on(Paid paid) {}
    }

    @Transactional(NOT_SUPPORTED)
    static class Suspending {}

    @Refused("@Transactional(NOT_SUPPORTED)")
    static class LeavesByItsSuperclass extends Suspending {
        @WaybillListener("a")
        void on(Paid paid) {}
    }

    @Stereotype
    @Transactional(NEVER)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Detached {}

    @Refused("@Transactional(NEVER)")
    @Detached
    static class LeavesByItsStereotype {
        @WaybillListener("a")
        void on(Paid paid) {}
    }

    @Refused("Make it void")
    static class Reactive {
        @WaybillListener("a")
        Uni<Void> on(Paid paid) {
            return Uni.createFrom().voidItem();
        }
    }

    @Refused("private or static")
    static class Private {
        @WaybillListener("a")
        @SuppressWarnings("unused")
        private void on(Paid paid) {}
    }

    @Refused("private or static")
    static class Static {
        @WaybillExternalListener("a")
        static void on(Paid paid) {}
    }

    @Refused("is @Asynchronous")
    @Asynchronous
    static class InTheBackground {
        @WaybillExternalListener("a")
        void on(Paid paid) {}
    }

    @Refused("has @Retry")
    static class Retried {
        @Retry
        @WaybillListener("a")
        void on(Paid paid) {}
    }

    @Refused("has @Fallback")
    static class FallsBack {
        @Fallback
        @WaybillListener("a")
        void on(Paid paid) {}
    }

    @Refused("run twice")
    static class HalfMoved {
        @WaybillListener("a")
        void on(@Observes Paid paid) {}
    }

    @Refused("2 parameters")
    static class TakesTooMuch {
        @WaybillListener("a")
        void on(Paid paid, String more) {}
    }
}
