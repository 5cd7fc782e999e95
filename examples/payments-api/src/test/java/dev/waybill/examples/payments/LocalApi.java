package dev.waybill.examples.payments;

import dev.waybill.testing.PostgresServer;
import java.io.IOException;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;

/** Runs the API on a private PostgreSQL, which goes when the API stops, and a merchant's server beside it. */
public final class LocalApi {

    private LocalApi() {}

    public static void main(String[] arguments) throws IOException {
        String database = PostgresServer.shared().newDatabase().url();
        System.setProperty("spring.datasource.url", database);
        // At Ctrl-C the database stops at the same time as the API, which would log that as an outage.
        LoggingSystem logging = LoggingSystem.get(LocalApi.class.getClassLoader());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> logging.setLogLevel(null, LogLevel.OFF)));
        PaymentsApplication.main(arguments);

        MerchantServer merchant = new MerchantServer(
                Integer.parseInt(System.getenv().getOrDefault("MERCHANT_PORT", "9090")),
                call -> System.out.println("The merchant got " + call.type() + " " + call.body()));
        System.out.println("A merchant's server is at " + merchant.url());
        System.out.println("For the waybill command: export WAYBILL_URL='" + database + "'");
    }
}
