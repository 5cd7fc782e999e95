package dev.waybill.internal.deliver.endpoints;

import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.background.Redaction;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.endpoints.EndpointCredentials;
import dev.waybill.internal.event.ReceivedEvent;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.sealing.Disclosure;
import dev.waybill.internal.store.DeliveryLog;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.spi.EndpointTransport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the request for a call, with only what a customer may see, and hands it to the transport. */
final class Caller {

    private static final Logger log = LoggerFactory.getLogger(Caller.class);

    /** Retries are far apart, and a success with another event proves nothing. */
    private static final long PROBLEM_KEPT_NANOS = Duration.ofMinutes(5).toNanos();

    private record Problem(String text, long at) {}

    private final int subscription;
    private final EndpointTransport transport;
    private final DeliveryPipeline pipeline;
    private volatile @Nullable Problem problem;

    Caller(int subscription, EndpointTransport transport, DeliveryPipeline pipeline) {
        this.subscription = subscription;
        this.transport = transport;
        this.pipeline = pipeline;
    }

    CompletableFuture<Call.Result> begin(Call call, @Nullable StoredEvent event) {
        if (event == null) {
            return notMade(call, Call.Source.PRUNED, "The event is no longer stored.");
        }
        long began = System.nanoTime();
        List<String> sensitive = new ArrayList<>();
        try {
            return transport
                    .post(request(call, event, sensitive))
                    .exceptionally(error -> EndpointTransport.Answer.none("The call broke off."))
                    .thenApply(answer -> new Call.Result(
                            call,
                            Call.Source.ENDPOINT,
                            fitToKeep(answer, sensitive),
                            Duration.ofNanos(System.nanoTime() - began)));
        } catch (RuntimeException e) {
            String text = "Cannot send the " + event + " to the endpoint "
                    + call.endpoint().name() + ": " + ErrorText.brief(e);
            if (problem().isEmpty()) {
                log.error("{}", text);
            }
            problem = new Problem(text, began);
            return notMade(call, Call.Source.NODE, "The sender could not make the request.");
        }
    }

    boolean opens() {
        return transport.options().sealedFields() == EndpointTransport.SealedFields.OPEN;
    }

    /** What this node has lately been unable to send, through no fault of the endpoint's. */
    Optional<String> problem() {
        return Optional.ofNullable(problem)
                .filter(last -> System.nanoTime() - last.at < PROBLEM_KEPT_NANOS)
                .map(Problem::text);
    }

    private EndpointTransport.Request request(Call call, StoredEvent event, List<String> sensitive) {
        Disclosure disclosure = new Disclosure(pipeline.protection(), event);
        byte[] payload = opens() ? disclosure.opened(sensitive) : disclosure.withoutSensitiveValues();
        EndpointCredentials credentials =
                EndpointCredentials.open(call.endpoint(), pipeline.protection().keyring());
        return new EndpointTransport.Request(
                credentials.url(),
                credentials.headers(),
                credentials.signing(call.endpoint().inOverlap()),
                ReceivedEvent.of(
                                pipeline.tenancy().shown(event),
                                payload,
                                call.delivery().attempts() + 1)
                        .forExternal(subscription, false));
    }

    /** An answer may repeat the values that were opened for it. */
    private static EndpointTransport.Answer fitToKeep(EndpointTransport.Answer answer, List<String> sensitive) {
        String text = sensitive.isEmpty() ? answer.text() : new Redaction(sensitive).apply(answer.text());
        return new EndpointTransport.Answer(
                answer.status(), Text.clean(text, DeliveryLog.MAX_ANSWER_BYTES), answer.retryAfter());
    }

    private static CompletableFuture<Call.Result> notMade(Call call, Call.Source source, String why) {
        return CompletableFuture.completedFuture(
                new Call.Result(call, source, EndpointTransport.Answer.none(why), Duration.ZERO));
    }
}
