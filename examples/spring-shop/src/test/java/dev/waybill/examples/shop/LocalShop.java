package dev.waybill.examples.shop;

import dev.waybill.testing.PostgresServer;

/** Runs the shop on a private PostgreSQL, which goes when the shop stops. */
public final class LocalShop {

    private LocalShop() {}

    public static void main(String[] arguments) {
        System.setProperty(
                "spring.datasource.url", PostgresServer.shared().newDatabase().url());
        ShopApplication.main(arguments);
    }
}
