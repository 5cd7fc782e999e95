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
      <p class="crumb"><a href="set-aside">Set aside</a> / ${message.inbox()}</p>
      <h1>Message ${message.id()}</h1>
      <p class="parts"><span>Received ${Formats.time(message.receivedAt())}</span>@if(detail.contentType() != null)<span class="code">${detail.contentType()}</span>@endif@if(message.key() != null)<span>@template.parts.queue(message)</span>@endif</p>
    </div>
    @if(frame.mayChange())
      <div class="buttons">
        <a class="button" href="discard?id=${message.id()}">Discard</a>
        <a class="button primary" href="take-in?id=${message.id()}">Take in</a>
      </div>
    @endif
  </header>
  <p class="callout warn">${message.reason()}${message.cut() ? " It was too large to keep whole." : ""}</p>
  <div class="split">
    @template.parts.payload("Body", detail.body(), Link.to("message-body").with("id", message.id()))
    <div class="stack-of">
      @template.parts.pairs("CloudEvents attributes", detail.attributes())
      @template.parts.pairs("Headers", detail.headers())
    </div>
  </div>
`)
