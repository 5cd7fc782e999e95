package dev.waybill.schema;

import com.networknt.schema.SchemaContext;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.dialect.DefaultDialectRegistry;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.keyword.AnnotationKeyword;
import com.networknt.schema.keyword.Keyword;
import com.networknt.schema.keyword.UnknownKeywordFactory;

/** The standard's dialects, with the markers, OpenAPI's keywords and the formats that Waybill checks itself. */
final class ExtendedDialects {

    private ExtendedDialects() {}

    static Dialect of(String id, SchemaRegistry registry) {
        Dialect standard = DefaultDialectRegistry.getInstance().getDialect(id, registry);
        return Dialect.builder(standard)
                .keywords(NullableKeyword.around(standard.getKeywords().values()))
                .unknownKeywordFactory(ExtendedDialects::keyword)
                .format(EmailFormat.ASCII)
                .format(EmailFormat.INTERNATIONAL)
                .format(TimeFormat.TIME)
                .format(TimeFormat.DATE_TIME)
                .build();
    }

    /** They are not declared, since to declare OpenAPI's would switch on the validator's own reading of them. */
    private static Keyword keyword(String name, SchemaContext context) {
        return switch (name) {
            case NullableKeyword.NAME -> NullableKeyword.ITSELF;
            case Markers.SENSITIVE, Markers.BLIND_INDEX, Markers.SUBJECT, Discriminators.KEYWORD, "components" ->
                new AnnotationKeyword(name);
            default -> UnknownKeywordFactory.getInstance().getKeyword(name, context);
        };
    }
}
