package dev.waybill.internal.deliver.external;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.NoEffect;
import dev.waybill.PermanentFailure;
import dev.waybill.RetryAfter;
import dev.waybill.ServiceDown;
import dev.waybill.UnknownOutcome;
import dev.waybill.internal.deliver.external.CallFailure.Effect;
import dev.waybill.internal.deliver.external.CallFailure.Kind;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class CallFailureTest {

    private static final Duration MINUTE = Duration.ofMinutes(1);

    @Test
    void theOutermostWordOnTheEffectCountsThroughAnyWrapper() {
        assertThat(effectOf(new IllegalStateException())).isEqualTo(Effect.UNSTATED);
        assertThat(effectOf(new PermanentFailure("closed"))).isEqualTo(Effect.UNSTATED);
        assertThat(effectOf(new NoEffect("checked", new UnknownOutcome("504")))).isEqualTo(Effect.NONE);
        assertThat(effectOf(new UnknownOutcome("second step", new NoEffect("400"))))
                .isEqualTo(Effect.UNKNOWN);
        assertThat(effectOf(new ServiceDown("checked", new SocketTimeoutException())))
                .isEqualTo(Effect.NONE);
    }

    @Test
    void anUnknownOutcomeTakesItsPaceFromItsCause() {
        assertThat(CallFailure.of(new UnknownOutcome("502", new ServiceDown(MINUTE, "down"))))
                .isEqualTo(new CallFailure(Kind.SERVICE_DOWN, Effect.UNKNOWN, MINUTE));
        assertThat(CallFailure.of(new UnknownOutcome("500", new RetryAfter(MINUTE, "later"))))
                .isEqualTo(new CallFailure(Kind.RETRY_AFTER, Effect.UNKNOWN, MINUTE));
    }

    @Test
    void aFailureToConnectProvesNothingIfTheClientsEarlierTryBrokeOff() {
        ConnectException refused = new ConnectException();
        refused.addSuppressed(new ConnectException());
        assertThat(effectOf(refused)).isEqualTo(Effect.NONE);

        refused.addSuppressed(new IllegalStateException("504"));
        assertThat(effectOf(refused)).isEqualTo(Effect.UNKNOWN);

        ConnectException afterTimeout = new ConnectException();
        afterTimeout.addSuppressed(new SocketTimeoutException());
        assertThat(effectOf(afterTimeout)).isEqualTo(Effect.UNKNOWN);
    }

    private static Effect effectOf(Throwable error) {
        return CallFailure.of(new RuntimeException(error)).effect();
    }
}
