package dev.waybill.testkit;

import dev.waybill.Waybill;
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
    private final boolean inMemory;

    private WaybillExtension(Callable<WaybillBuilder> builders, boolean inMemory) {
        super(new Harness());
        this.builders = Objects.requireNonNull(builders, "builder");
        this.inMemory = inMemory;
    }

    /** Takes the application's own set-up, short of {@code start()}. It is called for each test. */
    public static WaybillExtension of(Callable<WaybillBuilder> builder) {
        return new WaybillExtension(builder, false);
    }

    /** Like {@link #of}, for a node that keeps its events in memory, as {@link #startInMemory} describes. */
    public static WaybillExtension inMemory(Callable<WaybillBuilder> builder) {
        return new WaybillExtension(builder, true);
    }

    /** A node in memory with no listeners and no database, for code that only publishes. */
    public static WaybillExtension inMemory() {
        return inMemory(() -> Waybill.builder(noDatabase()));
    }

    @Override
    public void beforeEach(ExtensionContext context) throws Exception {
        harness.start(builders.call(), inMemory);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        close();
    }
}
