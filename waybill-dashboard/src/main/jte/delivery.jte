@import dev.waybill.dashboard.internal.http.Link
@import dev.waybill.dashboard.internal.show.Badge
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import dev.waybill.dashboard.internal.show.Links
@import dev.waybill.dashboard.internal.views.DeliveryDetail
@param Frame frame
@param DeliveryDetail detail
!{var endpoint = detail.endpoint();}
@template.parts.layout(frame = frame, title = "Delivery " + detail.delivery().id(), section = "endpoints", live = true, content = @`
  <header class="heading">
    <div><h1>Delivery ${detail.delivery().id()}</h1><p>To <a href="${frame.href(Links.endpoint(endpoint.id()))}">${endpoint.url()}</a></p></div>
    @if(frame.mayChange() && endpoint.disabledReason() == null)
      <a class="button" href="${frame.href(Link.to("resend").with("id", endpoint.id()).with("delivery", detail.delivery().id()))}">@template.parts.icon(Icon.RETRY)Send again</a>
    @endif
  </header>
  <section class="card" id="delivery" data-live>
    !{var event = detail.delivery().event();}
    <dl class="facts">
      <dt>Event</dt><dd><a href="${frame.href(Links.event(event))}">${event.type()}</a> <span class="code">${event.id()}</span></dd>
      <dt>State</dt><dd>@template.parts.badge(Badge.of(detail.delivery().state()))</dd>
    </dl>
  </section>
  <section class="card" id="attempts" data-live>
    @if(detail.attempts().isEmpty())
      @template.parts.empty(Icon.CLOCK, "idle", "No attempt has ended", "It has not had its turn, or its endpoint was disabled before that.")
    @else
      <table>
        <thead><tr><th>Answer</th><th class="number">Attempt</th><th class="number">Took</th><th class="number">When</th></tr></thead>
        <tbody>
        @for(var attempt : detail.attempts())
          <tr>
            <td class="main"><span class="strong">${attempt.status() == 0 ? "No answer" : String.valueOf(attempt.status())}</span>@if(!attempt.answer().isEmpty())<p class="quote">${attempt.answer()}</p>@endif</td>
            <td class="number" data-label="Attempt">${attempt.number()}</td>
            <td class="number" data-label="Took">${Formats.number(attempt.duration().toMillis())} ms</td>
            <td class="number" data-label="When">@template.parts.ago(frame, attempt.time())<small>${Formats.time(attempt.time())}</small></td>
          </tr>
        @endfor
        </tbody>
      </table>
    @endif
  </section>
`)
