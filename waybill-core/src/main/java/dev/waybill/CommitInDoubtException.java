package dev.waybill;

/**
 * The connection was lost during a commit. The work and its events are both there or both gone, so check which before
 * you repeat the work.
 */
public final class CommitInDoubtException extends WaybillException {

    public CommitInDoubtException(String message, Throwable cause) {
        super(message, cause);
    }
}
