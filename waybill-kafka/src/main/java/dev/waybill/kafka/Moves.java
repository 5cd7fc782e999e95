package dev.waybill.kafka;

import static java.util.stream.Collectors.toMap;

import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.spi.Checkpoints;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Positions that were reached without records. Storing them sets a notice aside for each gap, and saves checkpoints. */
final class Moves implements Batch {

    /** It leaves a gap if it goes forward. {@code from} is empty where the group has no offset. */
    record Move(TopicPartition partition, OptionalLong from, long to) {

        static Move stay(TopicPartition partition, long position) {
            return new Move(partition, OptionalLong.of(position), position);
        }
    }

    private final String group;
    private final Checkpoints checkpoints;
    private final List<Move> moves;

    Moves(String group, Checkpoints checkpoints, List<Move> moves) {
        this.group = group;
        this.checkpoints = checkpoints;
        this.moves = new ArrayList<>(moves);
    }

    @Override
    public void drop(Collection<TopicPartition> partitions) {
        moves.removeIf(move -> partitions.contains(move.partition()));
    }

    @Override
    public Runnable storing(Intake intake) {
        List<Move> own = List.copyOf(moves);
        return () -> {
            List<IncomingMessage> notices = new ArrayList<>();
            for (Move move : own) {
                long from =
                        move.from().orElseGet(() -> checkpoints.find(name(move)).orElse(move.to()));
                if (from < move.to()) {
                    // Without headers, in which the inbox's fields could find a key.
                    notices.add(IncomingMessage.unreadable(gap(move, from), Map.of(), new byte[0]));
                }
            }
            if (!notices.isEmpty()) {
                intake.accept(notices);
            }
            checkpoints.save(own.stream().collect(toMap(this::name, Move::to)));
        };
    }

    @Override
    public Map<TopicPartition, OffsetAndMetadata> nextOffsets() {
        return moves.stream().collect(toMap(Move::partition, move -> new OffsetAndMetadata(move.to())));
    }

    private String gap(Move move, long from) {
        String offsets = "the offsets " + from + " to " + (move.to() - 1) + " of " + place(move);
        return (move.from().isPresent()
                        ? "Kafka deleted " + offsets + " before the group " + group + " had read them."
                        : "Kafka has lost the position of the group " + group + ", which now passes over " + offsets
                                + ". They are not known to have been read.")
                + " Have their records sent again if they are needed, and discard this notice.";
    }

    /** Stored, so how it is made never changes. */
    private String name(Move move) {
        return place(move) + "/" + group;
    }

    private static String place(Move move) {
        return move.partition().topic() + "/" + move.partition().partition();
    }
}
