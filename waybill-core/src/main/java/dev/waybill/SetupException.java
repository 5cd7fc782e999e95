package dev.waybill;

/** The database and the settings do not fit together. Trying again will not help; the message says what to change. */
public class SetupException extends WaybillException {

    public SetupException(String message) {
        super(message);
    }

    public SetupException(String message, Throwable cause) {
        super(message, cause);
    }
}
