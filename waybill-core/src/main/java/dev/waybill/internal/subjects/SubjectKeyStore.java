package dev.waybill.internal.subjects;

import dev.waybill.SetupException;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.store.Dialect;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.SubjectKeyTable;
import dev.waybill.internal.store.SubjectKeyTable.Row;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where an installation's subjects have their keys: beside its tables, or in another installation's. In that case the
 * store has a marker row whose id the installation notes, so that nobody can use the wrong store and find no keys.
 */
public final class SubjectKeyStore {

    /** What one transaction does. */
    public interface Work<T> {
        T run(SubjectKeyTable table, Connection connection) throws SQLException;
    }

    private final SubjectKeyTable table;
    private final Connections connections;
    private final boolean beside;
    private final String namespace;
    private final @Nullable String mistake;

    private SubjectKeyStore(
            Store store, Connections connections, boolean beside, String namespace, @Nullable String mistake) {
        this.table = store.subjectKeys();
        this.connections = connections;
        this.beside = beside;
        this.namespace = namespace;
        this.mistake = mistake;
    }

    /** For a caller that names no store. If the keys are elsewhere, using it fails. The connection is idle. */
    public static SubjectKeyStore beside(Store home, Connections connections, Connection idle) throws SQLException {
        String marker = marker(home, idle);
        Optional<String> namespace =
                marker == null ? Optional.of("") : home.subjectKeys().namespaceOf(idle, marker);
        idle.rollback();
        return new SubjectKeyStore(
                home,
                connections,
                true,
                namespace.orElse(""),
                namespace.isPresent()
                        ? null
                        : "This database's subjects have their keys in a store of their own. Name it with the"
                                + " builder's subjectKeyStore(), PersonalData.withKeyStore() or the command's --key-store.");
    }

    /** For a tool, which takes the namespace that the nodes use. */
    public static SubjectKeyStore apart(Store home, Connection idle, Store store, Connections connections)
            throws SQLException {
        String marker = marker(home, idle);
        if (marker == null) {
            throw new SetupException("A key store was named, and no node of this database has used one. Its subjects"
                    + " have their keys beside its other tables.");
        }
        String namespace = new SubjectKeyStore(store, connections, false, "", null)
                .transaction(null, (table, connection) -> table.namespaceOf(connection, marker))
                .orElseThrow(() -> new SetupException("This is not the key store that the database's nodes have used."
                        + " If the store has moved, copy all rows of its table subject_key."));
        return new SubjectKeyStore(store, connections, false, namespace, null);
    }

    /** For a node. The first one binds the installation to the store and the namespace. */
    public static SubjectKeyStore apart(
            Store home, Connection idle, Store store, Connections connections, String namespace) throws SQLException {
        if (marker(home, idle) == null) {
            new SubjectKeyStore(store, connections, false, namespace, null).bind(home, idle);
        }
        SubjectKeyStore bound = apart(home, idle, store, connections);
        if (!bound.namespace.equals(namespace)) {
            throw new SetupException("This database's subjects are in the namespace " + Text.quote(bound.namespace)
                    + " of the key store, and this node names " + Text.quote(namespace) + ".");
        }
        return bound;
    }

    public String namespace() {
        return namespace;
    }

    /** Whether a connection to the installation reaches it. */
    public boolean isBeside() {
        return beside;
    }

    public void requireRightOne() {
        if (mistake != null) {
            throw new SetupException(mistake);
        }
    }

    /**
     * Commits, and sees all that was committed before.
     *
     * @param idle a connection to the installation, if the caller holds one
     */
    public <T> T transaction(@Nullable Connection idle, Work<T> work) {
        requireRightOne();
        try {
            if (beside && idle != null) {
                return table.db().transaction(idle, () -> work.run(table, idle));
            }
            try (Session session = connections.open(Connections.PATIENCE)) {
                T result = table.db().transaction(session.connection(), () -> work.run(table, session.connection()));
                session.finished();
                return result;
            }
        } catch (SQLException e) {
            throw new KeyStoreDown(e, !beside);
        }
    }

    /** For a store that is beside the tables, in a caller's transaction. */
    SubjectKeyTable table() {
        requireRightOne();
        return table;
    }

    private static @Nullable String marker(Store home, Connection idle) throws SQLException {
        Set<String> markers = home.keyStoreMarkers().all(idle);
        idle.rollback();
        return markers.isEmpty() ? null : Collections.min(markers);
    }

    private void bind(Store home, Connection idle) throws SQLException {
        Row own = home.subjectKeys().firstFrom(idle, "", "").orElse(null);
        idle.rollback();
        if (own != null
                && !transaction(null, (table, connection) -> table.namespaceOf(connection, own.id()))
                        .equals(Optional.of(namespace))) {
            throw new SetupException("This database has subjects' keys that the key store lacks. Stop the nodes, and"
                    + " copy all rows of the table subject_key there, with the namespace " + Text.quote(namespace)
                    + ".");
        }
        String marker = SubjectKey.newId();
        transaction(null, (table, connection) -> {
            table.add(connection, namespace, new Row(marker, "", "", null, true));
            return true;
        });
        home.dialect().transaction(idle, () -> {
            home.dialect().lock(idle, Dialect.Lock.SEALED_TYPES);
            if (home.keyStoreMarkers().all(idle).isEmpty()) {
                home.keyStoreMarkers().add(idle, marker);
            }
            return true;
        });
    }
}
