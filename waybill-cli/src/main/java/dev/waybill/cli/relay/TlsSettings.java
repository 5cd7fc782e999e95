package dev.waybill.cli.relay;

import dev.waybill.cli.config.Section;
import dev.waybill.cli.config.Value;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A {@code tls} section, which is the same for webhooks and RabbitMQ. The components take what it holds. */
record TlsSettings(
        Consumer<Path> caCertificate,
        BiConsumer<Path, String> trustStore,
        BiConsumer<Path, Path> clientCertificate,
        BiConsumer<Path, String> keyStore) {

    void read(Value value) {
        Section tls = value.section(
                "ca-certificate",
                "trust-store",
                "trust-store-password",
                "client-certificate",
                "client-key",
                "key-store",
                "key-store-password");
        if (tls.get("ca-certificate").isGiven()) {
            tls.refuse("It cannot go with ca-certificate.", "trust-store", "trust-store-password");
            tls.get("ca-certificate").path().use(caCertificate);
        } else {
            store(tls, "trust-store", trustStore);
        }
        if (tls.get("client-certificate").isGiven()) {
            tls.refuse("It cannot go with client-certificate.", "key-store", "key-store-password");
            Value key = tls.get(tls.get("client-key").isGiven() ? "client-key" : "client-certificate");
            key.path()
                    .optional()
                    .ifPresent(keyFile -> tls.get("client-certificate")
                            .path()
                            .use(chain -> clientCertificate.accept(chain, keyFile)));
        } else {
            tls.refuse("It needs client-certificate.", "client-key");
            store(tls, "key-store", keyStore);
        }
    }

    private static void store(Section tls, String name, BiConsumer<Path, String> taker) {
        if (!tls.get(name).isGiven()) {
            tls.refuse("It needs " + name + ".", name + "-password");
            return;
        }
        tls.required(name + "-password")
                .text()
                .optional()
                .ifPresent(password -> tls.get(name).path().use(file -> taker.accept(file, password)));
    }
}
