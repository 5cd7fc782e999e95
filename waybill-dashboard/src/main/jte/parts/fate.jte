@import dev.waybill.EventSummary
@import dev.waybill.Trace
@import dev.waybill.dashboard.internal.http.Link
@import dev.waybill.dashboard.internal.show.Badge
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Links
@import java.time.Duration
@param Frame frame
@param EventSummary event
@param Trace.Fate fate
<li class="${Badge.of(fate.state()).tone()}">
  <div class="step">
    <div>
      <a class="strong" href="${frame.href((fate.state().isInInbox() ? Link.to("set-aside").with("inbox", fate.subscription()) : Links.subscription(fate.subscription())))}">${fate.subscription()}</a>
      @template.parts.badge(Badge.of(fate.state()))
      <small>
        @if(fate.at() != null)
          <span>${fate.at().isAfter(frame.now()) ? "Due " : ""}${Formats.exact(fate.at())}</span>
          @if(fate.state() == Trace.State.APPLIED)
            <span>${Formats.duration(Duration.between(event.time(), fate.at()))} after it was published</span>
          @else
            <span>@template.parts.ago(frame, fate.at())</span>
          @endif
        @endif
        @if(fate.attempts() > 0)<span>${Formats.count(fate.attempts(), "attempt")}</span>@endif
        @if(fate.behind() != null)<span>Behind <a class="code" href="${frame.href(Link.to("event").with("id", fate.behind()).inTenant(event.tenant()))}">${fate.behind()}</a></span>@endif
      </small>
    </div>
    @if(fate.state() == Trace.State.FAILED)@template.parts.mend(frame, fate.subscription(), event)@endif
  </div>
  @if(!frame.hindrance(event, fate).isEmpty())<p class="quote">${frame.hindrance(event, fate)}</p>@endif
  @if(fate.actor() != null)<p class="quote"><b>${fate.actor()}</b>: ${fate.reason()}</p>@endif
  @if(fate.state().isInInbox())
    <p class="quote">${fate.error()}</p>
  @elseif(fate.error() != null)
    @template.parts.stack(fate.error())
  @endif
</li>
