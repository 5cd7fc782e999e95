package dev.waybill.examples.shop.orders;

import jakarta.validation.Valid;
import jakarta.validation.constraints.Digits;
import jakarta.validation.constraints.Email;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Positive;
import java.math.BigDecimal;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
class OrderController {

    record NewOrder(
            @NotNull @Positive Long number,
            @NotBlank @Email String email,

            @NotNull @Positive @Digits(integer = 10, fraction = 2)
            BigDecimal amount) {}

    private final Orders orders;

    OrderController(Orders orders) {
        this.orders = orders;
    }

    @PostMapping("/orders")
    @ResponseStatus(HttpStatus.CREATED)
    void place(@Valid @RequestBody NewOrder order) {
        try {
            orders.place(order.number(), order.email(), order.amount());
        } catch (DataIntegrityViolationException e) {
            throw new ResponseStatusException(
                    HttpStatus.CONFLICT, "There is an order " + order.number() + " already.", e);
        }
    }

    @PostMapping("/orders/{number}/payment")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void pay(@PathVariable long number) {
        if (!orders.pay(number)) {
            throw new ResponseStatusException(HttpStatus.CONFLICT, "There is no open order " + number + ".");
        }
    }
}
