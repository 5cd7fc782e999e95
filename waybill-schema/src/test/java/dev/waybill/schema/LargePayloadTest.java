package dev.waybill.schema;

import static dev.waybill.schema.Shorthand.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.spi.PayloadRules.Violation;
import dev.waybill.testing.ChildJvm;
import dev.waybill.testing.Wait;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Payloads of about 1 MiB in which each value breaks a rule, in a JVM with a small heap. */
@Tag("slow")
class LargePayloadTest {

    private static final int ITEMS = 340_000;
    private static final int MEMBERS = 90_000;

    /** One for all cases, because starting it takes longer than any of them. */
    private static Process judge;

    @BeforeAll
    static void startJudge() throws IOException {
        judge = ChildJvm.shortLived(System.getProperty("java.class.path"), List.of("-Xmx64m"), Judge.class, List.of())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    @AfterAll
    static void killJudge() {
        judge.destroyForcibly();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            numbers   | {BAD}                                                     | 100, first /0 fails type "string"
            numbers   | {'items':false}                                           | 100, first  fails items false
            numbers   | {'uniqueItems':true}                                      | 100, first  fails uniqueItems true
            numbers   | {'anyOf':[{BAD},{'oneOf':[{BAD},{BAD}]}]}                 | 100, first /0 fails type "string"
            numbers   | {'items':{'oneOf':[{'type':'null'},{'type':'string'}]}}   | 100, first /0 fails oneOf
            numbers   | {'not':{'not':{BAD}}}                                     | 1, first  fails not
            numbers   | {'if':{BAD},'else':{BAD}}                                 | 100, first /0 fails type "string"
            nested    | {'contains':{BAD}}                                        | 1, first  fails minContains
            numbers   | {'anyOf':[{BAD},{'type':'array'}]}                        | valid
            numbers   | {'oneOf':[{BAD},{'type':'array'}],'not':{BAD}}            | valid
            objects   | {'items':{'required':['a','b','c']}}                      | 100, first /0 lacks "a", which is required
            objects   | {'items':{'properties':{},'unevaluatedProperties':false}} | valid
            members   | {'additionalProperties':false}                            | 100, first /0 is not allowed by additionalProperties
            members   | {'anyOf':[{'propertyNames':{'allOf':[false,false,false,false]}}]} | 100, first /0 is not allowed by propertyNames
            long name | {'additionalProperties':{BAD}}                            | 100, first /nnnn
            sealed    | {'items':{'type':'integer','enum':[1],'const':1}}          | valid
            sealed    | {'oneOf':[{'items':{'enum':[1],'const':1}},{'items':false}]} | valid
            sealed    | {'anyOf':[{'items':{'enum':[2],'const':2}}]}              | 2, first /90000 fails enum [2]
            one sealed | {'anyOf':[{BAD},{'items':{'type':'integer'}}]}           | valid
            one sealed | {'oneOf':[{BAD},{},{}]}                                  | valid
            one sealed | {'if':{},'then':{BAD}}                                   | valid
            one sealed | {'anyOf':[{BAD},{BAD}]}                                  | 100, first /1 fails type "string"
            """)
    void theVerdictIsRightAndTheHeapSuffices(String shape, String schema, String verdict) throws IOException {
        String whole = json(schema.replace("BAD", "'items':{'type':'string'}"));
        judge.outputWriter(UTF_8).append(shape + "\n" + whole + "\n").flush();

        BufferedReader answers = judge.inputReader(UTF_8);
        Wait.until(() -> answers.ready() || !judge.isAlive());
        assertThat(answers.readLine()).startsWith("Verdict: " + verdict);
    }

    static final class Judge {

        public static void main(String[] arguments) throws IOException {
            BufferedReader cases = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String shape = cases.readLine(); shape != null; shape = cases.readLine()) {
                judge(shape, cases.readLine());
            }
        }

        private static void judge(String shape, String schema) {
            List<Violation> violations = Shorthand.schemas(schema)
                    .violations(Shorthand.TYPE, json(payload(shape)).getBytes(UTF_8), unseen(shape));
            List<String> lines = violations.stream()
                    .map(each -> "%.50s %s".formatted(each.pointer(), each.rule()))
                    .toList();
            System.out.println("Verdict: " + (lines.isEmpty() ? "valid" : lines.size() + ", first " + lines.get(0)));
        }

        private static String payload(String shape) {
            String numbers = "10,".repeat(ITEMS) + "10]";
            return switch (shape) {
                case "numbers" -> "[" + numbers;
                case "nested" -> "[[" + numbers + "]";
                case "objects" -> "[" + "{},".repeat(ITEMS) + "{}]";
                case "members" ->
                    IntStream.range(0, MEMBERS).mapToObj(i -> "'" + i + "':1").collect(joining(",", "{", "}"));
                case "long name" -> "{'" + "n".repeat(1_000_000) + "':[" + "1,".repeat(200) + "1]}";
                case "sealed" -> "[" + "'$erased',".repeat(MEMBERS) + "1]";
                case "one sealed" -> "['$erased'," + numbers;
                default -> throw new IllegalArgumentException(shape);
            };
        }

        private static Set<String> unseen(String shape) {
            int count = shape.equals("sealed") ? MEMBERS : shape.equals("one sealed") ? 1 : 0;
            return IntStream.range(0, count).mapToObj(i -> "/" + i).collect(toSet());
        }
    }
}
