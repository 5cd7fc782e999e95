package dev.waybill.internal.publish;

import static dev.waybill.internal.check.Arguments.required;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.GuardedRequest;
import dev.waybill.GuardedResponse;
import dev.waybill.RequestGuard;
import dev.waybill.Transaction;
import dev.waybill.WaybillException;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.sealing.StoredResponses;
import dev.waybill.internal.store.RequestStore;
import dev.waybill.internal.store.RequestStore.Claim;
import dev.waybill.internal.store.Store;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** The request guard of one database. A transaction writes the key's row, does the work, and adds the response. */
public final class StoredRequests implements RequestGuard {

    private static final GuardedResponse NO_CALLER = problem(
            403, "The caller is not known", "An Idempotency-Key belongs to one caller. Authenticate the request.");

    private static final GuardedResponse NO_KEY = problem(
            400,
            "Idempotency-Key is missing",
            "Send this header with a value that is new for each operation, such as a UUID, and the same for its retries.");

    private static final GuardedResponse MALFORMED_KEY = problem(
            400,
            "Idempotency-Key is malformed",
            "Send one value of 1 to " + RequestKeys.MAX_LENGTH
                    + " printable ASCII characters. Put it in double quotes if it has a space or a comma.");

    private static final GuardedResponse RUNNING = problem(
                    409, "A request with this Idempotency-Key is still running", "Send the same request again later.")
            .withHeader("Retry-After", "1");

    private static final GuardedResponse REUSED = problem(
            422,
            "Idempotency-Key was used for another request",
            "The first had another method, path, query or body. Use a new key for a new operation.");

    /** Rolls the transaction back, on the way to an answer that commits nothing. */
    private static final class Uncommitted extends RuntimeException {
        final transient GuardedResponse answer;

        Uncommitted(GuardedResponse answer) {
            super(null, null, false, false);
            this.answer = answer;
        }
    }

    private final Store store;
    private final Publisher publisher;
    private final DeliveryPipeline pipeline;
    private final StoredResponses responses;
    private final int maxBytes;

    public StoredRequests(Store store, Publisher publisher, DeliveryPipeline pipeline, int maxBytes) {
        this.store = store;
        this.publisher = publisher;
        this.pipeline = pipeline;
        this.responses = new StoredResponses(pipeline.protection().keyring());
        this.maxBytes = maxBytes;
    }

    @Override
    public int maxResponseBytes() {
        return maxBytes;
    }

    @Override
    public <X extends Exception> GuardedResponse handle(
            GuardedRequest request, Transaction.Query<GuardedResponse, X> work) throws X {
        required("work", work);
        String caller = required("request", request).caller();
        String header = request.key();
        if (caller == null || caller.isBlank()) {
            return NO_CALLER;
        }
        if (header == null) {
            return NO_KEY;
        }
        Optional<String> key = RequestKeys.parse(header);
        if (key.isEmpty()) {
            return MALFORMED_KEY;
        }
        Claim claim = RequestKeys.claim(pipeline.tenancy().current(), caller, key.get(), request);
        try {
            return publisher.inTransaction(tx -> {
                Connection connection = ((HoldingTransaction) tx).owned;
                take(connection, claim);
                GuardedResponse response = required("work's response", work.run(tx));
                if (invitesRetry(response.status())) {
                    throw new Uncommitted(response);
                }
                complete(connection, claim, response);
                return response;
            });
        } catch (Uncommitted e) {
            return e.answer;
        }
    }

    /** Were one of these stored, the retry that it asks for could never succeed. */
    private static boolean invitesRetry(int status) {
        return status >= 500 || status == 408 || status == 429;
    }

    private void take(Connection connection, Claim claim) {
        RequestStore requests = store.requests();
        try {
            requests.begin(connection, claim);
            pipeline.home().require(connection, "guard a request");
            if (!requests.take(connection, claim)) {
                throw new Uncommitted(requests.find(connection, claim.id())
                        .map(found -> answerRepeat(claim, found))
                        .orElse(RUNNING));
            }
        } catch (SQLException e) {
            // Above READ COMMITTED, a rival that has committed since the snapshot shows as a conflict.
            if (store.classify(e) == Store.Fault.CONFLICT) {
                throw new Uncommitted(RUNNING);
            }
            throw new WaybillException("Could not look up the request's key: " + e.getMessage(), e);
        }
    }

    private GuardedResponse answerRepeat(Claim claim, RequestStore.Found found) {
        if (!found.fingerprint().equals(claim.fingerprint())) {
            return REUSED;
        }
        if (found.response() == null) {
            throw new IllegalStateException("The first request with this key has committed without a response, so its"
                    + " work is not run again. That work ended the transaction itself, with a commit or with DDL.");
        }
        return responses.read(claim.id(), found.response()).withHeader("Idempotent-Replayed", "true");
    }

    private void complete(Connection connection, Claim claim, GuardedResponse response) {
        RequestStore.Response stored = responses.write(claim.id(), response);
        if (stored.bytes().length > maxBytes) {
            throw new IllegalStateException("The request was rolled back, because its response could not be repeated:"
                    + " stored, it takes " + stored.bytes().length + " bytes and the limit is " + maxBytes
                    + ". Answer with less, or raise maxPayloadBytes.");
        }
        try {
            if (!store.requests().complete(connection, claim, stored)) {
                throw new SQLException(
                        "It had ended before the request's work did, as after a deadlock that was caught.");
            }
        } catch (SQLException e) {
            throw PublishErrors.rolledBack(e);
        }
    }

    /** As RFC 9457 has it. The texts are constants that need no escaping. */
    private static GuardedResponse problem(int status, String title, String detail) {
        String json = "{\"status\":" + status + ",\"title\":\"" + title + "\",\"detail\":\"" + detail + "\"}";
        return GuardedResponse.of(status)
                .withHeader("Content-Type", "application/problem+json")
                .withBody(json.getBytes(UTF_8));
    }
}
