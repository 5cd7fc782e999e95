package dev.waybill.crashtest.check;

/** The ways in which a promise can be broken. Each is counted once per event and consumer, if it has one. */
public enum Violation {
    /** A committed event never reached a consumer that wants it. */
    LOST,
    /** A publisher was told that an event had committed, and it is gone, though no asynchronous failover lost it. */
    VANISHED,
    /** A consumer got an event that the database does not hold, that it does not want, or whose content has changed. */
    PHANTOM,
    /** A consumer got an event under another tenant than its own, or under none. */
    WRONG_TENANT,
    /** A transactional effect committed again, or an outside one came again under another idempotency key. */
    DUPLICATED,
    /** An event first arrived after a later one of its key. */
    OUT_OF_ORDER,
    /** An account's balance is not the sum of its committed events, or a consumer's accounts do not add up to zero. */
    UNBALANCED,
    /** A person's value was unreadable, though no erasure of theirs can have reached it. Counted once per value. */
    VALUE_LOST,
    /** A value was opened after the erasure that covers it had returned. Counted once per value. */
    OPENED_AFTER_ERASURE
}
