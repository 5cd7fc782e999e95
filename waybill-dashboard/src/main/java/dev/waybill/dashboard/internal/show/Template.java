package dev.waybill.dashboard.internal.show;

import gg.jte.html.HtmlInterceptor;
import gg.jte.html.HtmlTemplateOutput;
import gg.jte.html.OwaspHtmlTemplateOutput;
import gg.jte.output.StringOutput;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A page's precompiled template. Naming its method, and not its file, has the compiler check the model's type. */
public interface Template<M> {
    /** Characters that a browser would drop, hide, or let reorder the text around them. */
    Pattern UNSEEN = Pattern.compile(
            "[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\x7F-\\x9F\\u200B\\u202A-\\u202E\\u2066-\\u2069\\uFEFF]");

    void write(HtmlTemplateOutput output, HtmlInterceptor interceptor, Frame frame, M model);

    @SuppressWarnings("NullAway") // The interceptor is optional, which the generated code does not say.
    default String render(Frame frame, M model) {
        StringOutput page = new StringOutput();
        write(new OwaspHtmlTemplateOutput(page), null, frame, model);
        return UNSEEN.matcher(page.toString())
                .replaceAll(found -> Matcher.quoteReplacement(
                        "\\u%04X".formatted((int) found.group().charAt(0))));
    }
}
