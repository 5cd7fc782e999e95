package dev.waybill;

/** The database refused or could not be reached. Where it gave an error, the cause is that {@code SQLException}. */
public class WaybillException extends RuntimeException {

    public WaybillException(String message) {
        super(message);
    }

    public WaybillException(String message, Throwable cause) {
        super(message, cause);
    }
}
