package dev.waybill.internal.store;

/** What a failed attempt leaves in its pending row about an outage. The status reads it. */
public enum OutageMark {
    NONE,
    /** Nearly everything fails. When that ends, the event is released from its backoff. */
    INFERRED,
    /** The other side says that it is down. An earlier mark keeps its time. */
    REPORTED,
    /** It says so, but other events have got through since the last mark, whose time starts afresh. */
    REPORTED_ANEW
}
