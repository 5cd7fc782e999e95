@import dev.waybill.dashboard.internal.http.Link
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.views.MessageDetail
@param Frame frame
@param MessageDetail detail
!{var message = detail.message();}
@template.parts.layout(frame = frame, title = "Message " + message.id(), section = "set-aside", content = @`
  <header class="heading">
    <div>
      <p class="crumb"><a href="${frame.href(Link.to("set-aside"))}">Set aside</a> / ${message.inbox()}</p>
      <h1>Message ${message.id()}</h1>
      <p class="parts"><span>Received ${Formats.time(message.receivedAt())}</span>@if(message.tenant() != null)<span>Tenant @template.parts.tenantLink(message.tenant())</span>@endif@if(detail.contentType() != null)<span class="code">${detail.contentType()}</span>@endif@if(message.key() != null)<span>@template.parts.queue(frame, message)</span>@endif</p>
    </div>
    @if(frame.mayChange())
      <div class="buttons">
        <a class="button" href="${frame.href(Link.to("discard").with("id", message.id()))}">Discard</a>
        @if(detail.whyNotTakeIn() == null)<a class="button primary" href="${frame.href(Link.to("take-in").with("id", message.id()))}">Take in</a>@endif
      </div>
    @endif
  </header>
  <p class="callout warn">${message.reason()}${message.cut() ? " It was too large to keep whole." : ""}</p>
  @if(message.sealed())<p class="callout idle">${Formats.sealed(message.id())}</p>@endif
  @if(frame.mayChange() && detail.whyNotTakeIn() != null)<p class="callout idle">It cannot be taken in here. ${detail.whyNotTakeIn()}</p>@endif
  <div class="split">
    @template.parts.payload(frame, "Body", detail.body(), Link.to("message-body").with("id", message.id()))
    <div class="stack-of">
      @template.parts.pairs("CloudEvents attributes", detail.attributes())
      @template.parts.pairs("Headers", detail.headers())
    </div>
  </div>
`)
