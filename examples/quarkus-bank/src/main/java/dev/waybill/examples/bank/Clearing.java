package dev.waybill.examples.bank;

import dev.waybill.quarkus.WaybillListener;
import jakarta.enterprise.context.ApplicationScoped;

@ApplicationScoped
class Clearing {

    private final Accounts accounts;

    Clearing(Accounts accounts) {
        this.accounts = accounts;
    }

    /** Adding to a balance is not idempotent, and need not be: it commits exactly once. */
    @WaybillListener("clearing")
    void credit(MoneySent sent) {
        accounts.credit(sent.to(), sent.amount());
    }
}
