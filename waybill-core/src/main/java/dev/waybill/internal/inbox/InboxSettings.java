package dev.waybill.internal.inbox;

import dev.waybill.spi.Source;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An inbox as this node was told to run it. */
public record InboxSettings(String name, @Nullable Source transport, boolean dropStale, Map<Part, Locator> fields) {}
