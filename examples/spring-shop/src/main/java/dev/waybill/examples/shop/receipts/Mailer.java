package dev.waybill.examples.shop.receipts;

/** A mail provider. It sends one mail for each key, however often it is asked. */
public interface Mailer {

    void send(String idempotencyKey, String to, String text);
}
