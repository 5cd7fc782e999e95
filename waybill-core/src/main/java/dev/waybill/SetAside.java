package dev.waybill;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A message that an inbox could not take, and keeps for a person. {@link Operations#setAsideMessage} has its content. */
public interface SetAside {

    long id();

    Instant receivedAt();

    String inbox();

    String reason();

    /** The size of its body as it came. */
    int bodyBytes();

    /** Whether its body or headers were too large to keep whole. */
    boolean cut();

    /**
     * Whether its body is kept sealed as a whole, because its type has sensitive fields, or cannot be read and so may have.
     * {@link Operations#openSetAsideMessage} reads it with the keyring.
     */
    default boolean sealed() {
        return false;
    }

    /** Its key, if that could be read. */
    default @Nullable String key() {
        return null;
    }

    /** The tenant that it names, whether or not its inbox trusts that. */
    default @Nullable String tenant() {
        return null;
    }

    /** Whether nothing is wrong with it, so that it goes on by itself once those ahead of it are dealt with. */
    default boolean waiting() {
        return false;
    }

    /** The id of the earlier message that holds its key, or 0 if there is none. */
    default long behind() {
        return 0;
    }

    /** How many later messages it holds back. It is 0 for all but the first of a key. */
    default long waitingBehind() {
        return 0;
    }
}
