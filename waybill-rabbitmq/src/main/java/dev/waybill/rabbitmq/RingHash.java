package dev.waybill.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The bucket that RabbitMQ's consistent-hash exchange picks for a routing key. Queued messages were placed by it, so it
 * never changes. It is a jump hash, whose random numbers come from Erlang's {@code exs1024} generator, seeded with
 * Erlang's {@code phash2} of the key.
 */
final class RingHash {

    private static final int GOLDEN_RATIO = 0x9e3779b9;
    private static final int BINARY_SEED = 0x08d12e65;
    private static final int[] MIX_SHIFTS = {13, 8, 13, 12, 16, 5, 3, 10, 15};
    private static final int BLOCK_BYTES = 12;
    private static final long SEED_MASK = (1 << 21) - 1;

    private RingHash() {}

    static int bucket(String routingKey, int buckets) {
        long[] state = seed(phash2(routingKey.getBytes(UTF_8)));
        int bucket = 0;
        for (int draw = 0; ; draw++) {
            double jump = (bucket + 1) / uniform(state, draw);
            if (jump >= buckets) {
                return bucket;
            }
            bucket = (int) jump;
        }
    }

    /** Bob Jenkins's lookup2, with Erlang's starting value for binaries. */
    private static int phash2(byte[] key) {
        int[] words = {GOLDEN_RATIO, GOLDEN_RATIO, BINARY_SEED};
        if (key.length == 0) {
            return words[2];
        }
        int tail = key.length - key.length % BLOCK_BYTES;
        for (int i = 0; i < key.length; i++) {
            int place = i % BLOCK_BYTES;
            // In the last block, the third word's lowest byte is left to the length.
            int shift = 8 * (place % 4) + (i >= tail && place >= 8 ? 8 : 0);
            words[place / 4] += (key[i] & 0xff) << shift;
            if (place == BLOCK_BYTES - 1) {
                mix(words);
            }
        }
        words[2] += key.length;
        mix(words);
        return words[2];
    }

    private static void mix(int[] words) {
        for (int step = 0; step < MIX_SHIFTS.length; step++) {
            int word = step % 3;
            int previous = words[(step + 2) % 3];
            words[word] -= words[(step + 1) % 3] + previous;
            words[word] ^= word == 1 ? previous << MIX_SHIFTS[step] : previous >>> MIX_SHIFTS[step];
        }
    }

    /** Fills the generator's state from xorshift64*, last word first. */
    private static long[] seed(int hash) {
        long base = (hash & SEED_MASK) + 1;
        long x = (((base * 2097131) & SEED_MASK) << 43)
                | (((base * 2097133) & SEED_MASK) << 22)
                | (((base * 2097143) & SEED_MASK) << 1)
                | 1;
        long[] state = new long[16];
        for (int i = state.length - 1; i >= 0; i--) {
            x ^= x >>> 12;
            x ^= x << 25;
            x ^= x >>> 27;
            state[i] = x * 2685821657736338717L;
        }
        return state;
    }

    /** One step of xorshift1024*, as a number from 0 to 1. */
    private static double uniform(long[] state, int draw) {
        int next = (draw + 1) % state.length;
        long first = state[draw % state.length];
        long second = state[next] ^ (state[next] << 31);
        state[next] = first ^ (first >>> 30) ^ second ^ (second >>> 11);
        return ((state[next] * 1181783497276652981L) >>> 11) * 0x1p-53;
    }
}
