package dev.waybill.spi;

import dev.waybill.ExternalEvent;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * How a {@link dev.waybill.Relay} calls customers' {@link dev.waybill.Endpoints}. {@code waybill-webhook} has the
 * implementation. It is called from several threads.
 */
public interface EndpointTransport extends AutoCloseable {

    Options options();

    /** Throws an {@link IllegalArgumentException} if the URL itself shows that it would never be called. */
    void check(URI url);

    /** Returns at once. The result comes within the timeout, also if the call fails. */
    CompletableFuture<Answer> post(Request request);

    /** Called by the node as it closes. */
    @Override
    void close();

    /** What customers get of an event's sensitive fields. */
    enum SealedFields {
        /** An event that has any is FAILED. */
        UNDECIDED,
        LEAVE_OUT,
        OPEN
    }

    /**
     * What the relay needs to know.
     *
     * @param timeout the longest that a call takes
     * @param concurrency how many calls one endpoint gets at once
     * @param giveUpAfter how long a delivery or an endpoint may fail
     */
    record Options(Duration timeout, int concurrency, Duration giveUpAfter, SealedFields sealedFields) {}

    /**
     * One call.
     *
     * @param secrets each of them signs
     */
    record Request(URI url, Map<String, String> headers, List<String> secrets, ExternalEvent<byte[]> event) {

        @Override
        public String toString() {
            return "A request with the " + event;
        }
    }

    /**
     * How a call has ended.
     *
     * @param status 0 if there was no answer
     * @param text the start of the body, or why there was no answer. The customer may read it.
     * @param retryAfter zero unless the endpoint has asked for a pause
     */
    record Answer(int status, String text, Duration retryAfter) {

        public static Answer none(String why) {
            return new Answer(0, why, Duration.ZERO);
        }

        public boolean isSuccess() {
            return status / 100 == 2;
        }
    }
}
