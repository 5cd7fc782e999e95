package dev.waybill.internal.subjects;

import dev.waybill.WaybillException;
import dev.waybill.internal.background.ErrorText;
import java.sql.SQLException;

/** The key store did not answer. */
public final class KeyStoreDown extends WaybillException {

    private final boolean apart;

    KeyStoreDown(SQLException cause) {
        this(cause, false);
    }

    KeyStoreDown(SQLException cause, boolean apart) {
        super("Could not use the store of subjects' keys: " + cause.getMessage(), cause);
        this.apart = apart;
    }

    /** Whether a store in a database of its own is behind the error. Any other may have failed through its caller's doing. */
    public static boolean explains(Throwable error) {
        return ErrorText.causes(error).stream().anyMatch(cause -> cause instanceof KeyStoreDown down && down.apart);
    }
}
