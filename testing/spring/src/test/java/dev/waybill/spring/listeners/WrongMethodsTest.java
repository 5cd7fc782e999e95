package dev.waybill.spring.listeners;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.waybill.ExternalEvent;
import dev.waybill.SetupException;
import dev.waybill.spring.WaybillExternalListener;
import dev.waybill.spring.WaybillListener;
import dev.waybill.spring.bank.Posted;
import io.github.resilience4j.retry.annotation.Retry;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.retry.annotation.Retryable;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionalEventListener;

class WrongMethodsTest {

    @Retention(RetentionPolicy.RUNTIME)
    @interface Refused {
        String value();
    }

    @EnableTransactionManagement
    static class Proxying {}

    static Stream<Arguments> beans() {
        return Stream.of(WrongMethodsTest.class.getDeclaredClasses())
                .filter(bean -> bean.isAnnotationPresent(Refused.class))
                .map(bean -> arguments(bean, bean.getAnnotation(Refused.class).value()));
    }

    @ParameterizedTest
    @MethodSource("beans")
    void theStartNamesTheMethodAndItsMistake(Class<?> bean, String mistake) {
        assertThatThrownBy(() -> Scanned.listenersOf(Proxying.class, bean))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll(bean.getSimpleName() + ".on()", mistake);
    }

    @Refused("Make it void")
    static class Returns {
        @WaybillExternalListener("a")
        Future<?> on(Posted posted) {
            return null;
        }
    }

    record Envelope<T>(T body) {}

    @Refused("it would hold maps")
    static class LosesItsTypeArgument {
        @WaybillListener(value = "a", types = "a.b")
        void on(Envelope<Posted> envelope) {}
    }

    @Refused("0 parameters")
    static class TakesNothing {
        @WaybillListener("a")
        void on() {}
    }

    @Refused("takes an ExternalEvent")
    static class WrongKindOfEvent {
        @WaybillListener("a")
        void on(ExternalEvent<Posted> event) {}
    }

    @Refused("one event at a time")
    static class ExternalBatch {
        @WaybillExternalListener("a")
        void on(List<Posted> events) {}
    }

    @Refused("Remove @Async")
    static class Asynchronous {
        @Async
        @WaybillListener("a")
        void on(Posted posted) {}
    }

    @Refused("@WaybillRetry")
    static class Retried {
        @Retryable
        @WaybillListener("a")
        void on(Posted posted) {}
    }

    @Retry(name = "ledger")
    interface Resilient {}

    @Refused("resilience4j")
    static class RetriedByItsType implements Resilient {
        @WaybillListener("a")
        void on(Posted posted) {}
    }

    @Refused("run twice")
    static class HalfMoved {
        @TransactionalEventListener
        @WaybillListener("a")
        void on(Posted posted) {}
    }

    @Refused("leaves the listener's transaction")
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    static class OwnTransaction {
        @WaybillListener("a")
        void on(Posted posted) {}
    }

    @Refused("asks for an isolation level")
    static class Isolated {
        @Transactional(isolation = Isolation.SERIALIZABLE)
        @WaybillListener("a")
        void on(Posted posted) {}
    }

    @Refused("neither private nor final")
    @Transactional
    static class FinalOnAProxy {
        @WaybillListener("a")
        final void on(Posted posted) {}

        public void other() {}
    }

    @Refused("only its interfaces' methods")
    @Transactional
    static class HiddenByAProxy implements Runnable {
        @WaybillListener("a")
        public void on(Posted posted) {}

        @Override
        public void run() {}
    }

    @Refused("Give the option once")
    static class Disagreeing {
        @WaybillListener(value = "a", lanes = "1")
        void on(Posted posted) {}

        @WaybillListener(value = "a", lanes = "2", types = "x.*")
        void other(String text) {}
    }

    @Refused("only one of them is external")
    static class TwoKinds {
        @WaybillListener("a")
        void on(Posted posted) {}

        @WaybillExternalListener("a")
        void other(Posted posted) {}
    }

    @Refused("timeout = \"30\". Give a duration with its unit")
    static class NoUnit {
        @WaybillListener(value = "a", timeout = "30")
        void on(Posted posted) {}
    }

    @Refused("lanes = \"65\"")
    static class OutOfRange {
        @WaybillListener(value = "a", lanes = "65")
        void on(Posted posted) {}
    }

    @Refused("Give beginning, now, or a time")
    static class VagueStart {
        @WaybillListener(value = "a", startFrom = "yesterday")
        void on(Posted posted) {}
    }

    @Refused("${missing}")
    static class MissingProperty {
        @WaybillExternalListener(value = "a", concurrency = "${missing}")
        void on(Posted posted) {}
    }

    @Refused("boolean sent(ExternalEvent<?> event)")
    static class NobodyToAsk {
        @WaybillExternalListener(value = "a", askFirst = "sent")
        void on(Posted posted) {}
    }

    @Refused("listener name")
    static class Nameless {
        @WaybillListener("")
        void on(Posted posted) {}
    }
}
