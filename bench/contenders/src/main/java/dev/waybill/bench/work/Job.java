package dev.waybill.bench.work;

/** What a run asks of whichever contender it has. */
public record Job(Payment.Shape shape, boolean contended, int subscriptions) {

    public static final Job USUAL = new Job(Payment.Shape.USUAL, false, 1);

    public Job withShape(int keys, int bytes) {
        return new Job(new Payment.Shape(keys, bytes), contended, subscriptions);
    }
}
