@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@param Frame frame
@param String section
@param String page
@param String label
@param Icon icon
@param long count
<a href="${frame.href(frame.page(page))}" aria-current="${section.equals(page) ? "page" : null}">
  @template.parts.icon(icon)<span>${label}</span>
  @if(count > 0)<b class="count">${Formats.compact((double) count)}</b>@endif
</a>
