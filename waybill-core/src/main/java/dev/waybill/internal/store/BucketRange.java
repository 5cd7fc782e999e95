package dev.waybill.internal.store;

import java.util.List;
import java.util.stream.IntStream;

/** The buckets of one lane, both ends included. */
public record BucketRange(int first, int last) {

    public static final BucketRange ALL = new BucketRange(0, 1023);

    private static final int BUCKETS_PER_BIT = 16;

    /** Takes the lane's {@linkplain LaneRef#number number}. */
    public static BucketRange of(int lane, int last) {
        return new BucketRange(firstOf(lane), last);
    }

    static int firstOf(int lane) {
        return lane % ALL.size();
    }

    public List<BucketRange> split(int parts) {
        int size = size();
        return IntStream.range(0, parts)
                .mapToObj(part -> new BucketRange(first + part * size / parts, first + (part + 1) * size / parts - 1))
                .toList();
    }

    /** Where to halve the widest of the lanes that begin at these buckets, which are in order. */
    public static int middleOfWidest(List<Integer> firsts) {
        BucketRange widest = new BucketRange(0, 0);
        for (int i = 0; i < firsts.size(); i++) {
            BucketRange lane = new BucketRange(firsts.get(i), i + 1 < firsts.size() ? firsts.get(i + 1) - 1 : ALL.last);
            widest = lane.size() > widest.size() ? lane : widest;
        }
        return widest.first + widest.size() / 2;
    }

    public int size() {
        return last - first + 1;
    }

    public boolean contains(int bucket) {
        return first <= bucket && bucket <= last;
    }

    /** One bit for each 16 buckets that the range touches. */
    public long mask() {
        return (-1L << (first / BUCKETS_PER_BIT)) & (-1L >>> (63 - last / BUCKETS_PER_BIT));
    }
}
