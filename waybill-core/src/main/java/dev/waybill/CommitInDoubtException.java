package dev.waybill;

/**
 * A commit was sent, and neither confirmed nor plainly refused, as when the connection is lost. The work and its events
 * are both there or both gone, so check which before you repeat the work.
 */
public final class CommitInDoubtException extends WaybillException {

    public CommitInDoubtException(String message, Throwable cause) {
        super(message, cause);
    }
}
