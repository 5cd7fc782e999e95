package dev.waybill.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Finds the broker's own words in the client's exceptions, whose outer messages are often null. */
final class Faults {

    private Faults() {}

    /** The error with which the broker closed only a channel, or null. */
    static AMQP.Channel.@Nullable Close channelError(Throwable failure) {
        for (Throwable each = failure; each != null; each = each.getCause()) {
            if (each instanceof ShutdownSignalException signal
                    && !signal.isInitiatedByApplication()
                    && signal.getReason() instanceof AMQP.Channel.Close close) {
                return close;
            }
        }
        return null;
    }

    static boolean hasCode(Throwable failure, int replyCode) {
        AMQP.Channel.Close error = channelError(failure);
        return error != null && error.getReplyCode() == replyCode;
    }

    static String describe(Throwable failure) {
        Throwable cause = failure.getCause();
        if (failure instanceof ShutdownSignalException signal) {
            if (signal.getReason() instanceof AMQP.Channel.Close close) {
                return close.getReplyText();
            }
            if (signal.getReason() instanceof AMQP.Connection.Close close) {
                return close.getReplyText();
            }
            return "the connection was lost" + (cause == null ? "" : " (" + describe(cause) + ")");
        }
        if (failure.getMessage() != null) {
            return failure.getMessage();
        }
        return cause == null ? failure.getClass().getSimpleName() : describe(cause);
    }

    static IOException at(RabbitMq broker, Throwable failure) {
        return new IOException(broker + ": " + describe(failure), failure);
    }
}
