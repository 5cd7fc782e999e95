@import dev.waybill.dashboard.internal.http.Refusal
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@param Frame frame
@param Refusal refusal
!{var missing = refusal.status() == 404; var icon = missing ? Icon.SEARCH : refusal.status() == 403 ? Icon.LOCK : Icon.FAILED;}
!{gg.jte.Content content = @`
  <section class="card empty">
    <span class="disc ${missing ? "idle" : "bad"}">@template.parts.icon(icon)</span>
    <h1>${refusal.title()}</h1>
    <p>${refusal.explanation()}</p>
    @if(!frame.complaint().isEmpty())<p><b>${frame.complaint()}</b></p>@endif
    @if(frame.visitor() != null)<a class="button" href="${frame.href(frame.page(""))}">To the overview</a>@endif
  </section>
`;}
@if(frame.visitor() == null)
  @template.parts.door(frame, refusal.title(), content)
@else
  @template.parts.layout(frame = frame, title = refusal.title(), section = "none", content = content)
@endif
