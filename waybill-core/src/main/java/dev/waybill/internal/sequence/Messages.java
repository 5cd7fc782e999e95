package dev.waybill.internal.sequence;

import java.util.UUID;

/** What nodes tell each other: a word, then the sender. A word from a later release is taken as a call to poll. */
public final class Messages {

    private static final String EVENTS = "events";

    private final String sender = " " + UUID.randomUUID();

    String events() {
        return EVENTS + sender;
    }

    String poll() {
        return "survey" + sender;
    }

    boolean isOwn(String message) {
        return message.endsWith(sender);
    }

    static SequencerQueue.Task taskFor(String message) {
        return message.startsWith(EVENTS) ? SequencerQueue.Task.SEQUENCE : SequencerQueue.Task.POLL;
    }
}
