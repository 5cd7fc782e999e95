package dev.waybill.internal.deliver.lane;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ConflictLockTest {

    private final ConflictLock lock = new ConflictLock();

    @Test
    void aLaneThatDoesNotComeBackEndsTheEpisode() throws RunHandle.Abandoned {
        lock.switchOn();
        lock.acquire().close();
        assertThat(lock.isOn()).isTrue();

        try (ConflictLock.Held stuck = lock.acquire()) {
            lock.acquire().close();
        }

        assertThat(lock.isOn()).isFalse();
    }
}
