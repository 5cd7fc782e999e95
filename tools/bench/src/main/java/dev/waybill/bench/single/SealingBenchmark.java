package dev.waybill.bench.single;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.EventName;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.schema.Keyring;
import dev.waybill.schema.Schemas;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** What a schema adds to publishing an invoice of 1 KB with three sensitive fields, measured by JMH. */
@State(Scope.Benchmark)
@BenchmarkMode(org.openjdk.jmh.annotations.Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 8, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class SealingBenchmark {

    static final String SCHEMA = """
            {"type": "object", "required": ["number", "issuedAt", "buyer", "lines"], "additionalProperties": false,
             "properties": {
               "number": {"type": "string", "format": "uuid"},
               "issuedAt": {"type": "string", "format": "date-time"},
               "currency": {"enum": ["EUR", "GBP", "USD"]},
               "buyer": {"type": "object", "required": ["name", "taxId"], "properties": {
                 "id": {"type": "string"},
                 "name": {"type": "string", "maxLength": 200, "x-gdpr-sensitive": true},
                 "taxId": {"type": "string", "pattern": "^[A-Z]{2}[0-9]+$", "x-gdpr-sensitive": true},
                 "address": {"type": "object", "required": ["city"], "x-gdpr-sensitive": true}}},
               "lines": {"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/line"}}},
             "$defs": {"line": {"type": "object", "required": ["sku", "quantity", "price"], "properties": {
               "sku": {"type": "string"}, "text": {"type": "string", "maxLength": 200},
               "quantity": {"type": "integer", "minimum": 1}, "price": {"type": "number", "minimum": 0}}}}}""";

    private static final String LINE = """
            {"sku":"A-1001","text":"Oak shelf, oiled, 120 by 30 cm, with brackets","quantity":2,"price":49.90}""";

    static final String INVOICE = """
            {"number":"0193f0a2-7c1e-7b52-9d3a-5e8f21c4b6aa","issuedAt":"2026-05-17T09:30:00Z","currency":"EUR",\
            "buyer":{"id":"customer-42","name":"Annika Beispiel","taxId":"DE811907980",\
            "address":{"street":"Musterweg 12","zip":"10115","city":"Berlin"}},"lines":[%s]}""".formatted(String.join(",", Collections.nCopies(8, LINE)));

    final byte[] payload = INVOICE.getBytes(UTF_8);

    private final EventName event = new EventName("/shop", "0193f0a2-7c1e-7b52-9d3a-5e8f21c4b6ab", "invoice.issued");
    private final Keyring keyring = Keyring.generate();
    private final Schemas schemas =
            Schemas.builder().schema(event.type(), SCHEMA).build();
    private final SensitiveFields fields =
            Objects.requireNonNull(schemas.sensitiveFields().get(event.type()));

    /** Returns the time of each round, in a JVM of its own. */
    public static List<Double> run(int rounds) throws RunnerException {
        return new Runner(new OptionsBuilder()
                        .include(SealingBenchmark.class.getName())
                        .forks(rounds)
                        .verbosity(VerboseMode.SILENT)
                        .shouldFailOnError(true)
                        .build())
                .runSingle().getBenchmarkResults().stream()
                        .map(fork -> fork.getPrimaryResult().getScore())
                        .toList();
    }

    @Benchmark
    public byte[] validateAndSeal() {
        if (!schemas.violations(event.type(), payload, Set.of()).isEmpty()) {
            throw new IllegalStateException("The invoice is not valid.");
        }
        return SealedValues.seal(
                event,
                payload,
                fields.find(payload).orElseThrow().values(),
                (value, json, context) -> keyring.seal(json, context));
    }
}
