package dev.waybill.bench.worker;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.waybill.bench.contenders.Entrant;
import dev.waybill.bench.work.Job;
import dev.waybill.bench.work.Load;

/** What the benchmark tells a contender's JVM, as a line of JSON. Each gets a {@link Reply} when it is done. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
    @JsonSubTypes.Type(Request.Open.class),
    @JsonSubTypes.Type(Request.Deliver.class),
    @JsonSubTypes.Type(Request.Delay.class),
    @JsonSubTypes.Type(Request.Pay.class),
    @JsonSubTypes.Type(Request.Backlog.class),
    @JsonSubTypes.Type(Request.Count.class),
    @JsonSubTypes.Type(Request.Collect.class),
    @JsonSubTypes.Type(Request.Close.class)
})
public sealed interface Request {

    /** Starts a run. The session is the SQL for each new connection. */
    record Open(Entrant entrant, int threads, Job job, Login login, String schema, String session) implements Request {}

    /** An empty user or password is left to the URL. */
    record Login(String url, String user, String password) {
        @Override
        public String toString() {
            return "a login";
        }
    }

    record Deliver() implements Request {}

    /** How long each call of the listener waits from now on. */
    record Delay(long millis) implements Request {}

    /** Business transactions, each with a payment and its event. */
    record Pay(Load load) implements Request {}

    /** Events without payments, many to a transaction. */
    record Backlog(int events) implements Request {}

    record Count() implements Request {}

    /** Collects the garbage, so that the reply has the live heap. */
    record Collect() implements Request {}

    /** Stops every thread and closes every connection. */
    record Close() implements Request {}
}
