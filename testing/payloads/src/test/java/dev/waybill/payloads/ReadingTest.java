package dev.waybill.payloads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Stored JSON arrives with its values, or fails with the field's name. */
class ReadingTest extends Rig {

    record Gross(long grossCents) {}

    record Named(String id, BigDecimal gross) {}

    record Deep(Map<String, List<Optional<Named>>> byDay) {}

    record Optionals(String id, @Nullable String note, Optional<String> coupon) {}

    record Aliased(String id, @JsonAlias("amount") BigDecimal gross) {}

    @JsonIgnoreProperties("fax")
    record Dropped(String id, String mail) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Lenient(String id, BigDecimal gross) {}

    record Computing(String id, String gained) {
        public int getLength() {
            return id.length();
        }
    }

    record Defaults(
            @JsonProperty(defaultValue = "0") int zero,
            @JsonProperty(defaultValue = "5") long five) {}

    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    record Sparse(long cents) {}

    record Numbers(Double d, Float f, Byte b, Integer i) {}

    record Boxes(Long l, Boolean b, Integer i, Short s, Character c, Double d) {}

    record Legacy(BigDecimal gross) {
        public BigDecimal getTotal() {
            return gross;
        }
    }

    record Omitting(
            String id,
            @JsonInclude(JsonInclude.Include.NON_NULL) String note) {}

    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record Point(int x, int y) {}

    record Fraction(double value) {}

    static class Series {
        public double[] values;
        public int[] counts;
    }

    static class Bean {
        public long cents;
        public int retries = 3;

        @Override
        public String toString() {
            return cents + " " + retries;
        }
    }

    static class Extensible {
        public String gained;

        @JsonAnySetter
        public Map<String, Object> more = new HashMap<>();

        @Override
        public String toString() {
            return gained + " " + more;
        }
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes(@JsonSubTypes.Type(value = Card.class, name = "card"))
    sealed interface Method {}

    record Card(long cents, String holder) implements Method {}

    record Paid(Method method, String gained) {}

    record Flat(String ref, @JsonUnwrapped(prefix = "in_") Named inner) {}

    static Stream<Arguments> misfits() {
        return Stream.of(
                arguments(
                        Gross.class,
                        "{'amountCents':125000}",
                        "lacks \"grossCents\" and has the unknown \"amountCents\""),
                arguments(Gross.class, "{'gross_cents':125000}", "lacks \"grossCents\""),
                arguments(Gross.class, "{}", "no value for the primitive \"grossCents\""),
                arguments(Gross.class, "{'grossCents':null}", "at /grossCents, a primitive is null"),
                arguments(Gross.class, "{'grossCents':''}", "at /grossCents"),
                arguments(Gross.class, "{'grossCents':1.5}", "at /grossCents"),
                arguments(Gross.class, "{'grossCents':9223372036854775808}", "at /grossCents"),
                arguments(Named.class, "{'id':'a','amount':1}", "lacks \"gross\" and has the unknown \"amount\""),
                arguments(Named.class, "{'amount':{'gross':[1]},'id':'a'}", "lacks \"gross\""),
                arguments(Legacy.class, "{'total':12.50}", "lacks \"gross\" and has the unknown \"total\""),
                arguments(Point.class, "[1]", "a primitive is null"),
                arguments(Lenient.class, "{'id':'a','amount':1}", "lacks \"gross\""),
                arguments(Sparse.class, "{'amount':1}", "lacks \"cents\""),
                arguments(Defaults.class, "{'zero':1,'six':6}", "lacks \"five\""),
                arguments(
                        Deep.class,
                        "{'byDay':{'mon':[null,{'id':'a','amount':1}]}}",
                        "at /byDay/mon/1, it lacks \"gross\""),
                arguments(Bean.class, "{'retries':1}", "no value for the primitive \"cents\""),
                arguments(Bean.class, "{'cents':null}", "\"cents\""),
                arguments(Bean.class, "{'cents':1,'tries':9}", "lacks \"retries\""),
                arguments(
                        Paid.class,
                        "{'method':{'kind':'card'}}",
                        "at /method, it has no value for the primitive \"cents\""),
                arguments(
                        Paid.class,
                        "{'method':{'cents':1,'name':'x','kind':'card'}}",
                        "at /method, it lacks \"holder\""),
                arguments(Flat.class, "{'ref':'r','in_id':'a','in_amount':1}", "lacks \"in_gross\""),
                arguments(Flat.class, "{'reference':'r','in_id':'a','in_gross':1}", "lacks \"ref\""),
                arguments(Fraction.class, "{'value':9007199254740993}", "at /value, the number would lose digits"),
                arguments(Fraction.class, "{'value':'12345678901234567890.12'}", "would lose digits"),
                arguments(Fraction.class, "{'value':1e400}", "would lose digits"),
                arguments(Fraction.class, "{'value':1e-400}", "would lose digits"),
                arguments(Numbers.class, "{'d':0.12345678901234567890123}", "at /d, the number would lose digits"),
                arguments(Numbers.class, "{'f':16777217}", "at /f, the number would lose digits"),
                arguments(Numbers.class, "{'b':200}", "at /b"),
                arguments(Numbers.class, "{'i':2147483648}", "at /i"),
                arguments(
                        Series.class, "{'values':[1,9007199254740993]}", "at /values/1, the number would lose digits"),
                arguments(Series.class, "{'values':[null]}", "at /values"),
                arguments(Series.class, "{'counts':[1,null]}", "at /counts/1"),
                arguments(Priced.class, "{'note':'n'}", "cents"),
                arguments(Priced.class, "{'cents':1,'ccy':'USD'}", "\"currency\" and has the unknown \"ccy\""),
                arguments(LombokTest.Built.class, "{'id':'a'}", "no value for the primitive \"cents\""),
                arguments(LombokTest.Built.class, "{'ref':'a','cents':1,'retries':1}", "lacks \"id\""));
    }

    static Stream<Arguments> fits() {
        return Stream.of(
                arguments(Gross.class, "{'grossCents':0,'lost':{'a':[{'b':1}]}}", new Gross(0)),
                arguments(Named.class, "{'id':'a'}", new Named("a", null)),
                arguments(Named.class, "{'id':'a','gross':null,'lost':1}", new Named("a", null)),
                arguments(Optionals.class, "{'id':'a','lost':1}", "Optionals[id=a, note=null, coupon="),
                arguments(Aliased.class, "{'id':'a','amount':1,'lost':1}", new Aliased("a", BigDecimal.ONE)),
                arguments(Dropped.class, "{'id':'a','fax':'1'}", new Dropped("a", null)),
                arguments(Computing.class, "{'id':'a','length':1}", new Computing("a", null)),
                arguments(Defaults.class, "{}", new Defaults(0, 5)),
                arguments(Defaults.class, "{'zero':null,'five':null}", new Defaults(0, 5)),
                arguments(Boxes.class, "{}", new Boxes(null, null, null, null, null, null)),
                arguments(
                        Boxes.class,
                        "{'l':null,'b':null,'i':null,'d':null}",
                        new Boxes(null, null, null, null, null, null)),
                arguments(Omitting.class, "{'id':'a','lost':1}", new Omitting("a", null)),
                arguments(Legacy.class, "{'total':null}", new Legacy(null)),
                arguments(Sparse.class, "{}", new Sparse(0)),
                arguments(Bean.class, "{'cents':0}", "0 3"),
                arguments(Bean.class, "{'cents':0,'retries':null}", "0 3"),
                arguments(Extensible.class, "{'other':1}", "null {other=1}"),
                arguments(Paid.class, "{'method':{'cents':1,'kind':'card'}}", new Paid(new Card(1, null), null)),
                arguments(Flat.class, "{'in_id':'a','in_gross':1}", new Flat(null, new Named("a", BigDecimal.ONE))),
                arguments(
                        Numbers.class,
                        "{'d':0.10000000000000001,'f':19.99,'b':-128}",
                        new Numbers(0.1, 19.99f, (byte) -128, null)),
                arguments(Fraction.class, "{'value':10.500000000000000000000}", new Fraction(10.5)),
                arguments(Fraction.class, "{'value':'NaN'}", new Fraction(Double.NaN)),
                arguments(Priced.class, "{'cents':1}", new Priced(1, 0, null, "EUR")),
                arguments(
                        Priced.class,
                        "{'cents':1,'retries':2,'currency':'USD','lost':1}",
                        new Priced(1, 2, null, "USD")),
                arguments(
                        LombokTest.Built.class,
                        "{'id':'a','cents':1}",
                        LombokTest.Built.builder().id("a").cents(1).build()));
    }

    @ParameterizedTest
    @MethodSource("misfits")
    void whatWouldArriveChangedFails(Class<?> payloadClass, String stored, String why) {
        assertThatIOException().isThrownBy(() -> read(stored, payloadClass)).withMessageContaining(why);
    }

    @ParameterizedTest
    @MethodSource("fits")
    void aHarmlessChangeStillArrives(Class<?> payloadClass, String stored, Object expected) throws IOException {
        assertThat(read(stored, payloadClass).toString()).startsWith(expected.toString());
    }

    private Object read(String stored, Class<?> payloadClass) throws IOException {
        return codec.get().decode(json(stored).getBytes(UTF_8), payloadClass);
    }
}
