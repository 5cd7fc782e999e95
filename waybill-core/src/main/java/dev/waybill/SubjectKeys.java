package dev.waybill;

import java.sql.Connection;
import java.util.Optional;

/** Seals values for the application's own tables with a {@link Subject}'s key, so that one erasure covers those too. */
public interface SubjectKeys {

    /**
     * The same, in the transaction that is open on the connection. Otherwise a call joins the transaction manager's
     * transaction, or else makes its own.
     */
    SubjectKeys in(Connection connection);

    /**
     * Seals text for a subject of this thread's tenant. A subject's first key is stored in the transaction, so store the
     * envelope in the same one.
     *
     * @param context where it belongs, such as {@code customer/42/taxId}. It opens only with the same.
     */
    String seal(String subject, String value, String context);

    /**
     * Empty if the subject was erased. It also opens what the keyring itself has sealed.
     *
     * @throws SealException if its key is missing, or it was changed or belongs elsewhere
     */
    Optional<String> open(String envelope, String context);
}
