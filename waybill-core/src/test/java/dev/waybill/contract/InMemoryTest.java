package dev.waybill.contract;

import java.lang.reflect.Method;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * The contract's own tests, on the test kit's in-memory node and a database without Waybill's tables. Those that are left out
 * read the tables, start several nodes, wait for locks, or commit a connection themselves.
 */
class InMemoryTest {

    @ParameterizedTest
    @CsvSource(textBlock = """
            Publishing, anEventExistsOnlyIfItsTransactionCommits
            Publishing, refusesATransactionThatHasEnded
            Publishing, aRollbackToASavepointLeavesNoEventAndNoGap
            Publishing, aTransactionThatTriedToEndItselfIsRolledBack
            Publishing, generatedIdsAreVersion7AndComeBackInOrder
            Publishing, anOwnIdPublishedAgainDeliversNothingAndLeavesNoGap
            Publishing, oneIdFromTwoSourcesIsTwoEvents
            Publishing, aRefusedCallWritesNothingAndLeavesTheTransactionUsable
            Publishing, aClosedNodeRefusesToPublish
            ReusedId, whatReplacesAWaitingEventIsWhatItsIdThenStandsFor
            ReusedId, aListenerCannotCancelOrMoveWhatItHasJustSent
            Schedule, aCancelledIdCanBeScheduledAgainAndADeliveredOneCannotBeCancelled
            Schedule, aListenerCanScheduleAndCancel
            Reschedule, schedulingAWaitingIdReplacesItsTimeAndContent
            Reschedule, oneCallCountsAsItsEventsOneAfterAnother
            Reschedule, aGeneratedIdCanBeReplacedUntilItFallsDue
            Reschedule, anIdThatHasGoneOutStaysARepeat
            Reschedule, aMoveThatFindsNothingLeavesTheIdFree
            Reschedule, aListenerCanMoveAndReplace
            Data, keysAndIdsThatLookAlikeAreDistinct
            Data, everythingAtItsLimitAtOnceArrives
            Data, anotherCodecWritesAndReadsTypedPayloads
            Listener, aListenerMayRecoverFromAnErrorWithASavepoint
            Listener, aListenerThatLeavesItsThreadInterruptedStillCommits
            Listener, followUpEventsCommitWithTheEffectOnce
            Listener, patternsChooseEventsAndTheExactTypeWins
            """)
    void passes(String suite, String name) throws Exception {
        Contract test =
                (Contract) ReflectionSupport.newInstance(Class.forName("dev.waybill.contract." + suite + "Test"));
        test.engine = Engine.chosen().findFirst().orElseThrow();
        test.memory = new InMemory();
        try {
            for (Method setUp : AnnotationSupport.findAnnotatedMethods(
                    test.getClass(), BeforeEach.class, HierarchyTraversalMode.TOP_DOWN)) {
                ReflectionSupport.invokeMethod(setUp, test);
            }
            ReflectionSupport.invokeMethod(test.getClass().getDeclaredMethod(name), test);
        } finally {
            test.closeAll();
        }
    }
}
