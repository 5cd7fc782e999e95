package dev.waybill.examples.shop;

import dev.waybill.testing.PostgresServer;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;

/** Runs the shop on a private PostgreSQL, which goes when the shop stops. */
public final class LocalShop {

    private LocalShop() {}

    public static void main(String[] arguments) {
        System.setProperty(
                "spring.datasource.url", PostgresServer.shared().newDatabase().url());
        // At Ctrl-C the database stops at the same time as the shop, which would log that as an outage.
        LoggingSystem logging = LoggingSystem.get(LocalShop.class.getClassLoader());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> logging.setLogLevel(null, LogLevel.OFF)));
        ShopApplication.main(arguments);
    }
}
