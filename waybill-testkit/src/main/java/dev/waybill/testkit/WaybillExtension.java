package dev.waybill.testkit;

import dev.waybill.WaybillBuilder;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The kit as a JUnit extension, for a field marked {@code @RegisterExtension}. It starts a node before each test and its
 * {@code @BeforeEach} methods, and stops it after its {@code @AfterEach} methods.
 */
public final class WaybillExtension extends WaybillTestKit implements BeforeEachCallback, AfterEachCallback {

    private final Callable<WaybillBuilder> builders;

    private WaybillExtension(Callable<WaybillBuilder> builders) {
        super(new Harness());
        this.builders = builders;
    }

    /** Takes the application's own set-up, short of {@code start()}. It is called for each test. */
    public static WaybillExtension of(Callable<WaybillBuilder> builder) {
        return new WaybillExtension(Objects.requireNonNull(builder, "builder"));
    }

    @Override
    public void beforeEach(ExtensionContext context) throws Exception {
        harness.start(builders.call());
    }

    @Override
    public void afterEach(ExtensionContext context) {
        close();
    }
}
