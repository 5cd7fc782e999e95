package dev.waybill.internal.publish;

/** How publishers start the fast path. Neither call blocks. */
public interface CommitSignals {
    /** For a node that delivers nothing and cannot wake another. */
    CommitSignals UNHEARD = new CommitSignals() {
        @Override
        public void committed() {}

        @Override
        public void watch(long ticket) {}
    };

    /** A transaction that published has committed, or may have. */
    void committed();

    /** A transaction has published, and its owner will end it without saying so. */
    void watch(long ticket);
}
