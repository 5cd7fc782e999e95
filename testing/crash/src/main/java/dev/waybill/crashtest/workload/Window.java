package dev.waybill.crashtest.workload;

/** The moments at which a fault is most likely to break a promise. */
public enum Window {
    /** A publisher has committed, and has not woken its node. */
    AFTER_COMMIT,
    /** A lane has read its page, and has not taken its lock. Every thread that comes here stops, not only the first. */
    BEFORE_TAKE,
    /** A transactional listener has written its effect, and has not committed. */
    AFTER_EFFECT,
    /** An external listener has made its call, which is not recorded. */
    AFTER_CALL,
    /** The broker has confirmed, and the relay has not recorded that. */
    AFTER_CONFIRM,
    /** The inbox has committed, and has not acknowledged. */
    BEFORE_ACK
}
