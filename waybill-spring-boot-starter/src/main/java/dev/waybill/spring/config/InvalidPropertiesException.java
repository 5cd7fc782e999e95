package dev.waybill.spring.config;

import dev.waybill.SetupException;
import dev.waybill.spi.InternalApi;
import java.util.List;

/** Some {@code waybill.*} properties are wrong. It has no cause, because a cause could quote a secret. */
@InternalApi
public final class InvalidPropertiesException extends SetupException {

    private final List<String> mistakes;

    InvalidPropertiesException(List<String> mistakes) {
        super("Waybill's properties are wrong.\n" + String.join("\n", mistakes));
        this.mistakes = List.copyOf(mistakes);
    }

    /** Each names a property, what to change, and where it was set if it was. */
    public List<String> mistakes() {
        return mistakes;
    }
}
