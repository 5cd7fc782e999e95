package dev.waybill.examples.bank;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.math.BigDecimal;
import java.util.Map;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;

@Path("/")
public class BankResource {

    public record Order(
            @Nullable String from,
            @Nullable String to,
            @Nullable BigDecimal amount) {}

    private final Accounts accounts;

    BankResource(Accounts accounts) {
        this.accounts = accounts;
    }

    @POST
    @Path("transfers")
    public Response transfer(@Nullable Order order) {
        if (order == null || order.from() == null || order.to() == null || order.amount() == null) {
            throw new Accounts.Refusal("Give from, to and amount.");
        }
        accounts.send(order.from(), order.to(), order.amount());
        return Response.accepted().build();
    }

    @GET
    @Path("balances")
    public Map<String, BigDecimal> balances() {
        return accounts.balances();
    }

    @ServerExceptionMapper
    Response refused(Accounts.Refusal refusal) {
        return Response.status(422)
                .type(MediaType.TEXT_PLAIN)
                .entity(refusal.getMessage())
                .build();
    }
}
