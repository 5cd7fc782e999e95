package dev.waybill.internal.deliver.external;

/** How a call ended. */
sealed interface Result {

    /** The listener returned, or the lookup found the effect. */
    record Confirmed() implements Result {}

    /** The lookup found no effect, and the event was not to be sent again. */
    record Absent() implements Result {}

    record Threw(Throwable error) implements Result {}

    /** The node stopped before the call did. */
    record Stopped() implements Result {}
}
