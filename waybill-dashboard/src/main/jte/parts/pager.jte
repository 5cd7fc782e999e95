@import dev.waybill.dashboard.internal.http.Link
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@param Frame frame
@param Link first
@param long next
@param String onward
!{var later = frame.params().text("after").isPresent(); var start = first.with("limit", frame.params().textOrEmpty("limit"));}
@if(later || next > 0)
  <nav class="pager" aria-label="More pages">
    @if(later)<a class="button small" href="${frame.href(start)}">First page</a>@endif
    @if(next > 0)<a class="button small" rel="next" href="${frame.href(start.with("after", next))}">${onward}@template.parts.icon(Icon.ONWARD)</a>@endif
  </nav>
@endif
