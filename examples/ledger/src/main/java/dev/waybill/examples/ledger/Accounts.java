package dev.waybill.examples.ledger;

/** The codes of the accounts that the schema files open. */
public final class Accounts {

    public static final String BANK = "1000";
    public static final String PAYABLE = "2000";
    public static final String REVENUE = "4000";
    public static final String PROJECT_COSTS = "5000";

    private Accounts() {}
}
