package dev.waybill.internal.store;

import java.sql.SQLException;

/** Saves the server session's settings as one transaction is about to change them, and puts them back. */
public interface SessionSettings {

    /** Saves what this SQL would change, and says whether there is anything. Other SQL costs no round trip. */
    boolean saveFor(String sql) throws SQLException;

    /** Saves what JDBC's {@code setSchema} and {@code setCatalog} change. */
    void saveSchema() throws SQLException;

    /** Puts back what it can in the open transaction, which has nothing left to do but end. */
    void restoreInTransaction() throws SQLException;

    /** Puts back the rest, once the transaction has ended. False if an earlier value is not known. */
    boolean restoreAfterEnd() throws SQLException;
}
