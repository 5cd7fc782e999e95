package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.spi.EndpointTransport;
import dev.waybill.spi.EndpointTransport.Answer;
import dev.waybill.testing.Wait;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/** Endpoints in memory, which answer as a test tells them. Each is known by its URL's host. */
final class Customers implements EndpointTransport {

    final Queue<EndpointTransport.Request> requests = new ConcurrentLinkedQueue<>();
    volatile Function<EndpointTransport.Request, CompletableFuture<Answer>> script = request -> answer(200);
    Duration timeout = Duration.ofMinutes(2);
    Duration giveUpAfter = Duration.ofDays(3);

    static CompletableFuture<Answer> answer(int status) {
        return CompletableFuture.completedFuture(new Answer(status, "said " + status, Duration.ZERO));
    }

    static boolean isTo(String host, EndpointTransport.Request request) {
        return request.url().getHost().equals(host);
    }

    /** The ids of the events that a host was sent, in that order. */
    List<String> sentTo(String host) {
        return requests.stream()
                .filter(request -> isTo(host, request))
                .map(request -> request.event().id())
                .toList();
    }

    void awaitSent(String host, String... ids) {
        Wait.untilAsserted(() -> assertThat(sentTo(host)).containsExactly(ids));
    }

    @Override
    public Options options() {
        return new Options(timeout, 4, giveUpAfter, SealedFields.UNDECIDED);
    }

    @Override
    public void check(URI url) {}

    @Override
    public CompletableFuture<Answer> post(EndpointTransport.Request request) {
        // First, since a test that sees the request may change the script.
        CompletableFuture<Answer> answer = script.apply(request);
        requests.add(request);
        return answer;
    }

    @Override
    public void close() {}
}
