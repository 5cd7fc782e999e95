package dev.waybill;

import static dev.waybill.internal.check.Arguments.required;

import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/** An API call, as a {@link RequestGuard} needs it. Each {@code with} method returns a copy. */
public final class GuardedRequest {

    private final String method;
    private final String target;
    private final byte[] body;
    private final @Nullable String caller;
    private final @Nullable String key;
    private final int isolation;

    private GuardedRequest(
            String method, String target, byte[] body, @Nullable String caller, @Nullable String key, int isolation) {
        this.method = method;
        this.target = target;
        this.body = body;
        this.caller = caller;
        this.key = key;
        this.isolation = isolation;
    }

    /**
     * A repeat must have the same three, byte for byte.
     *
     * @param target the path with its query
     */
    public static GuardedRequest of(String method, String target, byte[] body) {
        return new GuardedRequest(
                required("method", method),
                required("target", target),
                required("body", body).clone(),
                null,
                null,
                Connection.TRANSACTION_NONE);
    }

    /** Who has been authenticated as its sender. All who share a name can read each other's stored responses. */
    public GuardedRequest withCaller(@Nullable String caller) {
        return new GuardedRequest(method, target, body, caller, key, isolation);
    }

    /** The value of the {@code Idempotency-Key} header as it came, or null if there was none. */
    public GuardedRequest withKey(@Nullable String header) {
        return new GuardedRequest(method, target, body, caller, header, isolation);
    }

    /** The level of its transaction, such as {@link Connection#TRANSACTION_SERIALIZABLE}. The default is the pool's. */
    public GuardedRequest withIsolation(int level) {
        if (level != Connection.TRANSACTION_READ_COMMITTED
                && level != Connection.TRANSACTION_REPEATABLE_READ
                && level != Connection.TRANSACTION_SERIALIZABLE) {
            throw new IllegalArgumentException("The isolation level is " + level
                    + ". Give Connection's constant for READ COMMITTED, REPEATABLE READ or SERIALIZABLE.");
        }
        return new GuardedRequest(method, target, body, caller, key, level);
    }

    public String method() {
        return method;
    }

    public String target() {
        return target;
    }

    public byte[] body() {
        return body.clone();
    }

    public @Nullable String caller() {
        return caller;
    }

    public @Nullable String key() {
        return key;
    }

    /** {@link Connection#TRANSACTION_NONE} if none was given. */
    public int isolation() {
        return isolation;
    }
}
