package dev.waybill.bench.worker;

/**
 * A contender's state after a request.
 *
 * @param failure empty if there was none
 * @param posted how often the listener has been called in this run
 * @param roundTrips to the database, since the JVM started
 */
public record Reply(String failure, String settings, long posted, long roundTrips, long heapBytes) {

    /** Sets a reply apart from what the JVM and the libraries print. */
    public static final String MARK = "reply ";
}
