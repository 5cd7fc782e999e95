package dev.waybill.internal.publishing;

/** How publishers start the fast path. Neither call blocks. */
public interface CommitSignals {

    /** A transaction that published has committed, or may have. */
    void committed();

    /** A transaction has published, and its owner will end it without saying so. */
    void watch(long ticket);
}
