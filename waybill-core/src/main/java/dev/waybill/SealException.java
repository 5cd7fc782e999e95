package dev.waybill;

/** A sealed value cannot be opened: its key is missing or wrong, or it was changed or moved. */
public final class SealException extends WaybillException {

    public SealException(String message) {
        super(message);
    }
}
