package dev.waybill.webhook;

import static dev.waybill.webhook.Endpoint.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.NoEffect;
import dev.waybill.RetryAfter;
import dev.waybill.ServiceDown;
import dev.waybill.UnknownOutcome;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ResponseTest {

    @AutoClose
    private final Endpoint endpoint = Endpoint.plain();

    private final Webhook webhook = endpoint.webhook("/").timeout(Duration.ofHours(1));

    ResponseTest() throws IOException {}

    @ParameterizedTest
    @CsvSource({
        "200, none",
        "202, none",
        "303, UnknownOutcome",
        "307, NoEffect",
        "400, NoEffect",
        "401, NoEffect",
        "404, NoEffect",
        "409, UnknownOutcome",
        "410, ServiceGone",
        "422, NoEffect",
        "429, ServiceDown",
        "500, UnknownOutcome",
        "501, NoEffect",
        "502, UnknownOutcome",
        "503, ServiceDown",
        "504, UnknownOutcome"
    })
    void eachStatusHasItsOutcome(int status, String thrown) {
        endpoint.answers(status, "", "because");

        Throwable error = call(webhook.sender());

        assertThat(error == null ? "none" : error.getClass().getSimpleName()).isEqualTo(thrown);
        if (error != null) {
            assertThat(error).hasMessageContainingAll("answered " + status, "\"because\"");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 302, 303, 307, 308})
    void aRedirectIsNotFollowed(int status) {
        endpoint.answers(status, "Location: " + endpoint.origin() + "/moved", "");

        assertThat(call(webhook.sender())).hasMessageContaining("not followed");
        assertThat(endpoint.requests).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "400 | 120 | 120",
                "400 | 99999999999999999999999 | 31536000",
                "400 | Wed, 06 Nov 2030 08:49:37 GMT | 37",
                "400 | Wednesday, 06-Nov-30 08:49:37 GMT | 37",
                "400 | Wed Nov  6 08:49:37 2030 | 37"
            })
    void retryAfterIsReadInEveryFormByTheEndpointsClock(int status, String value, long seconds) {
        endpoint.answers(status, "Date: Wed, 06 Nov 2030 08:49:00 GMT\r\nRetry-After: " + value, "");

        assertThat(call(webhook.sender()))
                .isInstanceOfSatisfying(
                        RetryAfter.class, later -> assertThat(later.delay()).hasSeconds(seconds));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-5", "1.5", "soon", "0", "Sunday, 06-Nov-94 08:49:37 GMT"})
    void aRetryAfterThatIsMalformedOrOverIsIgnored(String value) {
        endpoint.answers(400, "Retry-After: " + value, "");

        assertThat(call(webhook.sender())).isInstanceOf(NoEffect.class);
    }

    @ParameterizedTest
    @CsvSource({
        "500, broken, RetryAfter",
        "502, broken, ServiceDown",
        "504, slow, ServiceDown",
        "503, upstream connect error or disconnect/reset before headers, ServiceDown"
    })
    void anAnswerThatProvesNothingStillSetsThePace(int status, String body, String cause) {
        endpoint.answers(status, "Retry-After: 7", body);

        Throwable error = call(webhook.sender());

        assertThat(error).isInstanceOf(UnknownOutcome.class);
        assertThat(error.getCause().getClass().getSimpleName()).isEqualTo(cause);
    }

    @Test
    void retryAfterDoesNotHideThatARequestIsStillRunning() {
        endpoint.answers(409, "Retry-After: 7", "");

        assertThat(call(webhook.sender())).isInstanceOf(UnknownOutcome.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {429, 503})
    void retryAfterInAnOutageAsksForAPauseAndIsStillAnOutage(int status) {
        endpoint.answers(status, "Retry-After: 7", "");

        assertThat(call(webhook.sender()))
                .isInstanceOfSatisfying(
                        ServiceDown.class, down -> assertThat(down.pause()).hasSeconds(7));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "HTTP/1.1 200 OK\r\nUnfinished: "})
    void withoutAWholeHeadByTheDeadlineTheOutcomeIsUnknown(String start) {
        endpoint.runs(out -> write(out, start));
        Sender sender = webhook.timeout(Duration.ofMillis(500)).sender();

        // On a busy machine, even connecting can miss its share of the deadline.
        Wait.untilAsserted(() -> assertThat(call(sender))
                .isInstanceOf(UnknownOutcome.class)
                .hasMessageContaining("did not answer within 500 ms"));
        Wait.until(() -> endpoint.hangUps.get() > 0);
    }

    @Test
    void aBodyThatStallsIsNotWaitedFor() {
        endpoint.runs(out -> write(out, "HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nonly this"));

        assertThat(call(webhook.sender())).isNull();
        Wait.until(() -> endpoint.hangUps.get() == 1);
    }

    @Test
    void anEndlessBodyIsCutOff() {
        endpoint.runs(out -> {
            write(out, "HTTP/1.1 500 X\r\nTransfer-Encoding: chunked\r\n\r\n");
            while (true) {
                write(out, "1000\r\n" + "x".repeat(0x1000) + "\r\n");
            }
        });

        assertThat(call(webhook.sender()))
                .isInstanceOf(UnknownOutcome.class)
                .message()
                .hasSizeLessThan(400);
        Wait.until(() -> endpoint.hangUps.get() == 1);
    }

    @Test
    void anInterruptHangsUp() {
        endpoint.runs(out -> {});
        CompletableFuture<Throwable> error = new CompletableFuture<>();
        Thread caller = new Thread(() -> error.complete(call(webhook.sender())));
        caller.start();
        Wait.until(() -> !endpoint.requests.isEmpty());

        caller.interrupt();

        assertThat(error.join()).isInstanceOf(InterruptedException.class);
        Wait.until(() -> endpoint.hangUps.get() == 1);
    }

    @Test
    void callsShareAConnection() {
        endpoint.runs(out -> write(out, "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"));
        Sender sender = webhook.sender();

        assertThat(call(sender)).isNull();
        assertThat(call(sender)).isNull();
        assertThat(endpoint.hangUps).hasValue(0);
    }

    @Test
    void aRefusedConnectionIsAnOutage() throws IOException {
        endpoint.close();
        Wait.until(() -> catchThrowable(webhook::check) != null);

        assertThat(call(webhook.sender())).isInstanceOf(ServiceDown.class).hasMessageContaining(endpoint.origin());
        assertThat(catchThrowable(webhook::check)).hasMessageContaining("Could not connect to " + endpoint.origin());
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTP/1.1 400 X\r\nContent-Length: 9999\r\n\r\n", "NOT HTTP "})
    void whatTheEndpointEchoesIsQuotedWithoutSecretsOrControls(String head) {
        endpoint.runs(out -> write(out, head + "\u001b[2J path-token query/token header-token url-password\r\n\r\n"));
        Webhook secretive = Webhook.to(
                        endpoint.origin().replace("://", "://shop:url-password@") + "/path-token?t=query%2Ftoken")
                .secret(Sample.SECRET)
                .header("X-Key", "Token header-token");

        assertThat(Throwables.getStackTrace(call(secretive.sender())) + secretive)
                .contains("\\u001b[2J *** *** *** ***")
                .doesNotContain("\u001b", "-token", "query", "url-password");
    }

    private static Throwable call(Sender sender) {
        return catchThrowable(() -> sender.handle(Sample.PLAIN));
    }
}
