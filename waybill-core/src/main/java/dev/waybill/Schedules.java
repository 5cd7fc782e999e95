package dev.waybill;

/**
 * An operator's changes to {@linkplain Schedule schedules}, which {@link Status#schedules} lists. They hold for all nodes, and go on
 * record. A call that changes nothing returns false. A name that no schedule has is an {@link IllegalArgumentException}.
 *
 * <p>Only Waybill implements this interface.
 */
public interface Schedules {

    /** No occurrence is published until it is resumed, unless an operator fires one. */
    boolean pause(String name);

    /** What fell due during the pause is {@linkplain Schedule.CatchUp catchUp}, and is treated as the schedule says. */
    boolean resume(String name);

    /** Like {@link #resume}, but all that is due by now is skipped. */
    boolean resumeSkipping(String name, String reason);

    /**
     * Asks for one more occurrence, which a node that has the schedule publishes at its next poll. The others keep their times.
     * False if the last such request is still waiting.
     */
    boolean fire(String name);

    /**
     * Forgets a schedule, with any occurrences that are due.
     *
     * @throws IllegalStateException if a running node still has it
     */
    void remove(String name);
}
