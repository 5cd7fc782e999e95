package dev.waybill.schema;

import static dev.waybill.schema.Shorthand.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Every route of up to three steps to a marked value, in every wrong shape, since each database reads JSON paths in its
 * own way. A step is a letter: a named Member, Any member, Each item, or the First item.
 */
@Tag("slow")
class SqlRoutesTest extends OnEachDatabase {

    private static final String ENVELOPE = "'$sealed:1:7:" + "A".repeat(40) + "'";

    @Test
    void onlyTheSealedValuePasses() {
        List<String> routes = new ArrayList<>(List.of("M", "A", "E", "F"));
        for (int i = 0; routes.get(i).length() < 3; i++) {
            for (char step : "MAEF".toCharArray()) {
                routes.add(routes.get(i) + step);
            }
        }
        Schemas.Builder schemas = Schemas.builder().keyring(keyring);
        routes.forEach(route -> schemas.schema(route, json(schema(route))));
        start(builder -> builder.schemas(schemas.build()).publishOnly()).close();

        List<String> wrong = new ArrayList<>();
        for (String route : routes) {
            for (String value : List.of(ENVELOPE, "null")) {
                if (!passes(route, wellShaped(route, value))) {
                    wrong.add(route + " refuses " + wellShaped(route, value));
                }
            }
            inEachShape(route).stream()
                    .filter(payload -> passes(route, payload))
                    .forEach(payload -> wrong.add(route + " accepts " + payload));
        }
        assertThat(wrong).isEmpty();
    }

    private boolean passes(String type, String payload) {
        Throwable refusal = catchThrowable(() -> publishBySql(type, json(payload)));
        if (refusal != null) {
            assertThat(refusal).rootCause().hasMessageContaining("is not sealed");
        }
        return refusal == null;
    }

    private static String schema(String route) {
        if (route.isEmpty()) {
            return "{MARK}";
        }
        String inner = schema(route.substring(1));
        return switch (route.charAt(0)) {
            case 'M' -> "{'properties':{'m':" + inner + "}}";
            case 'A' -> "{'additionalProperties':" + inner + "}";
            case 'E' -> "{'items':" + inner + "}";
            default -> "{'prefixItems':[" + inner + "]}";
        };
    }

    /** With unmarked neighbours where the schema leaves room for them. */
    private static String wellShaped(String route, String value) {
        if (route.isEmpty()) {
            return value;
        }
        String inner = wellShaped(route.substring(1), value);
        return switch (route.charAt(0)) {
            case 'M' -> "{'a':[{'m':1}],'m':" + inner + ",'z':{'m':1}}";
            case 'A' -> "{'a':null,'m':" + inner + ",'z':" + inner + "}";
            case 'E' -> "[" + inner + ",null," + inner + "]";
            default -> "[" + inner + ",{'m':1},[1]]";
        };
    }

    /** The value is clear. Each object may lie in arrays, and each array may be missing. */
    private static List<String> inEachShape(String route) {
        if (route.isEmpty()) {
            return List.of("'clear'", "{'x':'clear'}");
        }
        List<String> forms = switch (route.charAt(0)) {
            case 'M', 'A' -> List.of("{'a':null,'m':@}", "[null,{'m':@}]", "[[],[{'m':@}]]");
            case 'E' -> List.of("[null,@]", "@");
            default -> List.of("[@,null]", "@");
        };
        return inEachShape(route.substring(1)).stream()
                .flatMap(inner -> forms.stream()
                        // Without its array, an inner array would be taken for it.
                        .filter(form -> !form.equals("@") || !inner.startsWith("["))
                        .map(form -> form.replace("@", inner)))
                .toList();
    }
}
