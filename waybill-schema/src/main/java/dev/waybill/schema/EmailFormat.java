package dev.waybill.schema;

import com.networknt.schema.ExecutionContext;
import com.networknt.schema.format.Format;
import java.util.regex.Pattern;

/** An address by its syntax alone. The validator's own check has a list of top-level domains, which goes out of date. */
record EmailFormat(String name, Pattern address) implements Format {

    static final EmailFormat ASCII = of("email", "");
    static final EmailFormat INTERNATIONAL = of("idn-email", "\\P{ASCII}");

    private static final int MAX_LENGTH = 254;

    private static EmailFormat of(String name, String more) {
        String atom = "[\\w!#$%&'*+/=?^`{|}~" + more + "-]+";
        String quoted = "\"(?:[ !#-\\[\\]-~" + more + "]|\\\\[ -~])*\"";
        String label = "(?!-)[A-Za-z0-9" + more + "-]{1,63}(?<!-)";
        String octet = "(?:25[0-5]|2[0-4][0-9]|1?[0-9]{1,2})";
        String literal = "\\[(?:" + octet + "(?:\\." + octet + "){3}|IPv6:[0-9A-Fa-f:.]+)]";
        return new EmailFormat(
                name,
                Pattern.compile("(?:" + atom + "(?:\\." + atom + ")*|" + quoted + ")@(?:" + label + "(?:\\." + label
                        + ")*|" + literal + ")"));
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public boolean matches(ExecutionContext context, String value) {
        return value.length() <= MAX_LENGTH && address.matcher(value).matches();
    }
}
