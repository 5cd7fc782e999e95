package dev.waybill.schema;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ValueNode;
import java.io.IOException;
import java.math.BigDecimal;

/** Reads JSON with exact numbers. It refuses a repeated name, of which two readers might each take another. */
final class StrictJson {

    static final int MAX_DIGITS = 1000;

    private static final ObjectReader READER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(200)
                            .maxNumberLength(MAX_DIGITS)
                            .maxNameLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .nodeFactory(new BoundedNumbers())
            .build()
            .reader();

    private StrictJson() {}

    static JsonNode read(byte[] json) throws IOException {
        try {
            return READER.readTree(json);
        } catch (ArithmeticException | NumberFormatException e) {
            throw new IOException("A number has more than " + MAX_DIGITS + " digits.", e);
        }
    }

    /** Dividing 1e999999999 for multipleOf would not end. */
    private static final class BoundedNumbers extends JsonNodeFactory {

        @Override
        public ValueNode numberNode(BigDecimal number) {
            if (Math.abs((long) number.scale()) > MAX_DIGITS) {
                throw new ArithmeticException();
            }
            return super.numberNode(number);
        }
    }
}
