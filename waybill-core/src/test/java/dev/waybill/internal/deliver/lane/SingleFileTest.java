package dev.waybill.internal.deliver.lane;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SingleFileTest {

    private final SingleFile file = new SingleFile();

    @Test
    void aLaneThatDoesNotComeBackEndsTheEpisodeForItsListenerOnly() throws Turn.Abandoned {
        file.begin(1);
        file.begin(2);
        file.await(1).close();
        assertThat(file.isOn(1)).isTrue();

        try (SingleFile.Place stuck = file.await(1)) {
            file.await(1).close();
        }

        assertThat(file.isOn(1)).isFalse();
        assertThat(file.isOn(2)).isTrue();
    }
}
