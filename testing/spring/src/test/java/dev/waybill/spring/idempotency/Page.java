package dev.waybill.spring.idempotency;

import com.sun.net.httpserver.HttpExchange;
import dev.waybill.EventType;
import dev.waybill.GuardedRequest;
import dev.waybill.GuardedResponse;
import dev.waybill.Waybill;
import dev.waybill.spring.bank.Journal;
import dev.waybill.testing.Jdbc;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** The manual's examples. */
final class Page {

    record Payment(String account, int amount) {}

    record Receipt(String id) {}

    @EventType("payment.made")
    record PaymentMade(String id) {}

    private Page() {}

    static class Bank {
        @Autowired
        Journal journal;

        Receipt pay(Payment payment) {
            journal.write(payment.account(), "paid " + payment.amount());
            return new Receipt(UUID.randomUUID().toString());
        }

        String insert(Connection connection, byte[] account) throws IOException {
            String id = UUID.randomUUID().toString();
            try {
                Jdbc.execute(
                        connection,
                        "INSERT INTO entry VALUES (?, ?, 'plain')",
                        id,
                        new String(account, StandardCharsets.UTF_8));
            } catch (SQLException e) {
                throw new IOException(e);
            }
            return id;
        }
    }

    @RestController
    static class Payments {
        @Autowired
        Bank bank;

        @Idempotent
        @PostMapping("/payments")
        ResponseEntity<Receipt> pay(@RequestBody Payment payment) {
            Receipt receipt = bank.pay(payment);
            return ResponseEntity.created(URI.create("/payments/" + receipt.id()))
                    .body(receipt);
        }
    }

    static class Merchants {
        @Bean
        CallerResolver callers() {
            return request -> (String) request.getAttribute("merchant");
        }
    }

    static void withoutSpring(Waybill waybill, Bank payments, HttpExchange exchange) throws IOException {
        byte[] body = exchange.getRequestBody().readNBytes(100);

        GuardedRequest request = GuardedRequest.of(
                        exchange.getRequestMethod(), exchange.getRequestURI().toString(), body)
                .withCaller(exchange.getPrincipal().getName())
                .withKey(exchange.getRequestHeaders().getFirst("Idempotency-Key"));

        GuardedResponse response = waybill.requestGuard().handle(request, tx -> {
            String id = payments.insert(tx.connection(), body);
            tx.publish(new PaymentMade(id));
            return GuardedResponse.json(201, "{\"id\": \"" + id + "\"}");
        });

        exchange.getResponseHeaders().putAll(response.headers());
        exchange.sendResponseHeaders(response.status(), 0);
        exchange.getResponseBody().write(response.body());

        exchange.close();
    }
}
