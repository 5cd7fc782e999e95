package dev.waybill.internal.subjects;

import dev.waybill.WaybillException;
import java.sql.SQLException;

/** The key store did not answer, which is no fault of any event's. */
public final class KeyStoreDown extends WaybillException {

    KeyStoreDown(SQLException cause) {
        super("Could not use the store of subjects' keys: " + cause.getMessage(), cause);
    }
}
