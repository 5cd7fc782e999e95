package dev.waybill.spi;

import static dev.waybill.internal.check.Arguments.required;

/** What became of one event that was given to a {@link Destination}. Causes are logged and stored: keep secrets out. */
public sealed interface Receipt {

    Receipt CONFIRMED = new Confirmed();

    /** The far side has taken responsibility for the event. */
    record Confirmed() implements Receipt {}

    /**
     * The event is at fault. It spends an attempt, and holds back its key.
     *
     * @param permanent whether trying again is pointless, which makes it FAILED at once
     */
    record Refused(Throwable cause, boolean permanent) implements Receipt {

        public Refused {
            required("cause", cause);
        }
    }

    /** An outage, or no answer in time. The event may have arrived. It is sent again, and spends no attempt. */
    record Unconfirmed(Throwable cause) implements Receipt {

        public Unconfirmed {
            required("cause", cause);
        }
    }
}
