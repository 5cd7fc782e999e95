package dev.waybill.examples.payments;

import dev.waybill.spring.idempotency.Idempotent;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Positive;
import java.util.UUID;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Payments {

    record NewPayment(@Positive long cents) {}

    record Payment(String id, long cents, boolean settled) {}

    private final JdbcClient jdbc;

    Payments(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** The row, the request's key and the response commit together, so a repeat makes no second payment. */
    @Idempotent
    @PostMapping("/payments")
    @ResponseStatus(HttpStatus.CREATED)
    Payment create(@Valid @RequestBody NewPayment payment) {
        return jdbc.sql("INSERT INTO payment (id, merchant, cents) VALUES (?, ?, ?) RETURNING *")
                .params(UUID.randomUUID().toString(), Merchants.current(), payment.cents())
                .query(Payment.class)
                .single();
    }

    @GetMapping("/payments/{id}")
    ResponseEntity<Payment> find(@PathVariable String id) {
        return ResponseEntity.of(jdbc.sql("SELECT * FROM payment WHERE id = ? AND merchant = ?")
                .params(id, Merchants.current())
                .query(Payment.class)
                .optional());
    }
}
