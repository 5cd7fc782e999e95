@import dev.waybill.EventSummary
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import dev.waybill.dashboard.internal.show.Links
@param Frame frame
@param String subscription
@param EventSummary event
@if(frame.mayChange())
  <form class="buttons" method="post" action="${frame.href(Links.about("retry", subscription).with("position", event.position()))}">
    @template.parts.fields(frame)
    <button class="button small primary">@template.parts.icon(Icon.RETRY)Retry it</button>
    <a class="button small" href="${frame.href(Links.about("skip", subscription).with("position", event.position()))}">Skip it</a>
  </form>
@endif
