package dev.waybill.spring.config;

import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ResourceLoader;

/** Hands the files of a {@code tls} section to a webhook or to RabbitMQ. */
final class TlsSettings {

    private final Place place;
    private final TlsProperties tls;
    private final ResourceLoader application;

    TlsSettings(Place place, TlsProperties tls, ResourceLoader application) {
        this.place = place;
        this.tls = tls;
        this.application = application;
    }

    void trust(Consumer<Path> pem, BiConsumer<Path, String> store) {
        if (place.allowOneOf("ca-certificate", "trust-store")) {
            file("ca-certificate", tls.caCertificate(), pem);
            store("trust-store", tls.trustStore(), tls.trustStorePassword(), store);
        }
    }

    void identity(BiConsumer<Path, Path> pem, BiConsumer<Path, String> store) {
        if (!place.has("client-certificate")) {
            place.refuse("It needs client-certificate.", "client-key");
        }
        if (place.allowOneOf("client-certificate", "key-store")) {
            file("client-certificate", tls.clientCertificate(), chain -> {
                if (tls.clientKey() == null) {
                    pem.accept(chain, chain);
                }
                file("client-key", tls.clientKey(), key -> pem.accept(chain, key));
            });
            store("key-store", tls.keyStore(), tls.keyStorePassword(), store);
        }
    }

    private void store(
            String name, @Nullable String location, @Nullable String password, BiConsumer<Path, String> taker) {
        if (place.has(name)) {
            place.require(name + "-password");
        } else {
            place.refuse("It needs " + name + ".", name + "-password");
        }
        if (password != null) {
            file(name, location, file -> taker.accept(file, password));
        }
    }

    private void file(String name, @Nullable String location, Consumer<Path> taker) {
        place.in(name).use(location, it -> taker.accept(Locations.file(it, application)));
    }
}
