package dev.waybill.internal.subscription;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which earlier events a subscription wants when it first asks for a type.
 *
 * @param decided whether the user said
 * @param since the time from which it wants them, or null for none
 */
public record History(boolean decided, @Nullable Instant since) {

    public static final History UNDECIDED = new History(false, null);
}
