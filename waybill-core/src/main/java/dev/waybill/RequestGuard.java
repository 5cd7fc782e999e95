package dev.waybill;

/**
 * Makes an API safe to retry, by the {@code Idempotency-Key} header. A request's key, a fingerprint of its content and
 * its response commit with its work, and are kept for the claim retention. Each tenant and each caller has its own keys.
 */
public interface RequestGuard {

    /**
     * Runs the work in a new transaction, as {@link Waybill#fromTransaction} does, unless the key is known. It never waits
     * for another request. Send what it returns, and nothing before that:
     *
     * <ul>
     *   <li>the work's response, which has committed;
     *   <li>the work's response with the status 408, 429 or 5xx, which has rolled the work back and left the key free;
     *   <li>for a repeat, the stored response with the header {@code Idempotent-Replayed: true};
     *   <li>a refusal: 400 for a missing or malformed key, 403 without a caller, 409 while a request with the key is
     *       running, and 422 if the key was used for another request.
     * </ul>
     *
     * <p>If the work throws, it is rolled back and the key stays free.
     *
     * @throws IllegalStateException if the response is too large to store; the work is rolled back
     * @throws SealException if the stored response does not open with this node's keyring; the work has not run again
     * @throws CommitInDoubtException if it may have committed; a repeat of the request finds out
     * @throws WaybillException if the transaction could not begin, or was rolled back
     */
    <X extends Exception> GuardedResponse handle(GuardedRequest request, Transaction.Query<GuardedResponse, X> work)
            throws X;

    /** The most that a stored response may take, with its headers and its seal. It is the limit on payloads. */
    int maxResponseBytes();
}
