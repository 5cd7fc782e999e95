package dev.waybill.bench.work;

/**
 * What a run asks of whichever contender it has.
 *
 * @param bystanders further listeners, each for a type that is never published
 */
public record Job(Payment.Shape shape, boolean contended, int subscriptions, int bystanders) {

    public static final Job USUAL = new Job(Payment.Shape.USUAL, false, 1);

    public Job(Payment.Shape shape, boolean contended, int subscriptions) {
        this(shape, contended, subscriptions, 0);
    }

    public Job withShape(int keys, int bytes) {
        return new Job(new Payment.Shape(keys, bytes), contended, subscriptions, bystanders);
    }

    public Job withBystanders(int count) {
        return new Job(shape, contended, subscriptions, count);
    }
}
