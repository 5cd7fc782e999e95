package dev.waybill;

import dev.waybill.internal.check.Arguments;
import dev.waybill.internal.node.Databases;
import dev.waybill.spi.Sealer;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Finds, erases and checks the sealed values that Waybill stores. It needs no node, and there is nothing to close. */
public interface PersonalData {

    /** For the default schema and prefix. */
    static PersonalData open(DataSource dataSource) {
        return open(dataSource, null, null);
    }

    /** The schema and the prefix are as for {@link Operations#open(DataSource, String, String)}. */
    static PersonalData open(DataSource dataSource, @Nullable String schema, @Nullable String prefix) {
        return Databases.personalData(Arguments.required("dataSource", dataSource), schema, prefix);
    }

    /** The same, with changes recorded under this person's name. The default is the process's user. */
    PersonalData as(String actor);

    /** The same, for nodes that were given this {@linkplain WaybillBuilder#subjectKeyStore store of subjects' keys}. */
    PersonalData withKeyStore(DataSource keyStore);

    /**
     * The stored events that are the person's, scheduled ones first and the rest oldest first.
     *
     * @throws IllegalArgumentException if no type has such a field, or the index uses a key that the keyring lacks
     */
    List<EventName> find(Person person);

    /** Says what {@link #erase} would do now. */
    Erasure preview(Person person, Undelivered undelivered);

    /**
     * Removes every sensitive value and index entry of the person's events, on record. The rest of each event stays. It
     * is safe to repeat. By a field, it first reads the whole log for events that were stored without index entries.
     *
     * <p>For a subject it reads the whole log and removes only that subject's values. Unless something was left, it then
     * destroys the subject's keys, so that no copy opens anywhere. It waits twice for the nodes' caches, 7 seconds in all.
     */
    Erasure erase(Person person, Undelivered undelivered, String reason);

    /**
     * All that is stored about a subject, as a JSON object, on record. Their sensitive values are opened, and other
     * people's are left out. It reads the whole log.
     *
     * @throws SealException if a value that may be theirs does not open
     */
    String export(Person person);

    /** The ids of the subjects' keys that were destroyed, oldest first. They say nothing about anybody. */
    List<String> erasedKeys();

    /** After a backup was restored: destroys these of {@link #erasedKeys} again, and erases their values, delivered or not. */
    Erasure eraseAgain(List<String> keys, Sealer keyring, String reason);

    /**
     * Moves every subject's key to the keyring's primary keys, in short transactions, and returns how many it has moved.
     *
     * @throws SealException once the others are moved, if the keyring does not unwrap them all
     */
    long rewrap(Sealer keyring);

    /**
     * How many stored events, set-aside messages, API responses, endpoints, subjects' keys and index entries need a key.
     * It reads the whole log.
     */
    long usesOfKey(long keyId);

    /** Opens every sealed value that is stored, and checks the index's entries against them. It reads the whole log. */
    Verification verify(Sealer keyring);

    /** Makes the database forget which fields of a type are sensitive. A node that still marks them tells it again. */
    void unmark(String type, String reason);

    /** What becomes of events that a subscription has still to deal with, and of set-aside messages. */
    enum Undelivered {
        LEAVE,
        /** Listeners get null for each value, and brokers {@code "$erased"}. Set-aside messages are deleted. */
        ERASE
    }

    /** What an erasure did, or would do. */
    interface Erasure {

        /** The events that have lost their sensitive values. */
        List<EventName> erased();

        /** Those of the person's that are not delivered everywhere, whether they were left or erased. */
        List<EventName> undelivered();

        /** The ids of the person's set-aside messages, whether they were left, erased or deleted. */
        List<Long> setAside();

        /** The ids of set-aside messages that may have sensitive values, of nobody known. They are always left. */
        List<Long> unattributed();

        /** Events that the keyring does not open and that nothing else tells the owner of. They may be the person's. */
        List<EventName> unopened();

        /** The ids of the subject's keys, destroyed or not. Empty unless the person is a subject that has had one. */
        List<String> keys();

        /** Whether those are destroyed. They stay while an event or a message of the subject's is left. */
        boolean keysDestroyed();

        /** Events with values of the subject's that those keys did not seal, as before their type had a subject. Copies still open. */
        List<EventName> older();
    }

    /** How a keyring fares with what is stored. */
    interface Verification {

        /** How many values opened. */
        long opened();

        /** How many values and index entries did not fit. */
        long failed();

        /** The first few, each as a sentence that names the event and the key. */
        List<String> problems();
    }
}
