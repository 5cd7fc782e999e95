package dev.waybill.examples.payments;

import dev.waybill.Endpoint;
import dev.waybill.EndpointDelivery;
import dev.waybill.EndpointSettings;
import dev.waybill.Endpoints;
import dev.waybill.Waybill;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Every call to {@link Endpoints} concerns the thread's merchant, so another merchant's id finds nothing. */
@RestController
class Webhooks {

    record NewWebhook(
            @NotBlank @Size(max = 100) String name,
            @NotBlank String url) {}

    record Webhook(String id, String url, @Nullable String disabled) {}

    record Delivery(String type, EndpointDelivery.State state) {}

    private final Endpoints endpoints;
    private final JdbcClient jdbc;

    Webhooks(Waybill waybill, JdbcClient jdbc) {
        this.endpoints = waybill.endpoints();
        this.jdbc = jdbc;
    }

    /** If the name is taken, the endpoint is rolled back too. This response is the only one that has the secret. */
    @Transactional
    @PostMapping("/webhooks")
    @ResponseStatus(HttpStatus.CREATED)
    Map<String, String> add(@Valid @RequestBody NewWebhook webhook) {
        Endpoints.Added added = endpoints.add("merchants", EndpointSettings.to(webhook.url()));
        jdbc.sql("INSERT INTO webhook (endpoint, merchant, name) VALUES (?, ?, ?)")
                .params(added.id(), Merchants.current(), webhook.name())
                .update();
        return Map.of("id", added.id(), "secret", added.secret());
    }

    @GetMapping("/webhooks")
    List<Webhook> list() {
        return endpoints.list(null, 100).stream()
                .map(endpoint -> new Webhook(endpoint.id(), endpoint.url(), endpoint.disabledReason()))
                .toList();
    }

    @GetMapping("/webhooks/{id}/deliveries")
    List<Delivery> deliveries(@PathVariable String id) {
        return endpoints.deliveries(known(id), Long.MAX_VALUE, 50).stream()
                .map(delivery -> new Delivery(delivery.event().type(), delivery.state()))
                .toList();
    }

    @PostMapping("/webhooks/{id}/test")
    Map<String, String> test(@PathVariable String id) {
        return Map.of("event", endpoints.sendTest(known(id)));
    }

    @PostMapping("/webhooks/{id}/recover")
    Map<String, Long> recover(@PathVariable String id) {
        Instant since = Instant.now().minus(Duration.ofDays(7));
        return Map.of("deliveries", endpoints.recover(known(id), since).deliveries());
    }

    private String known(String id) {
        return endpoints
                .find(id)
                .map(Endpoint::id)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "You have no such webhook."));
    }

    @ExceptionHandler
    ProblemDetail refused(IllegalArgumentException e) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, e.getMessage());
    }

    @ExceptionHandler(DuplicateKeyException.class)
    ProblemDetail nameTaken() {
        return ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, "You already have a webhook of that name.");
    }
}
