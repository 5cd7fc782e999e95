@import dev.waybill.Trace
@import dev.waybill.dashboard.internal.http.Link
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.views.EventDetail
@param Frame frame
@param EventDetail detail
!{var event = detail.event(); var content = detail.content(); var stopped = detail.fates().stream().anyMatch(fate -> fate.state().isInInbox());}
!{var unwanted = detail.fates().stream().filter(fate -> fate.state() == Trace.State.NOT_WANTED).map(Trace.Fate::subscription).toList();}
@template.parts.layout(frame = frame, title = event.type() + " " + event.id(), section = "events", live = true, content = @`
  <header class="heading">
    <div>
      <p class="crumb"><a href="${frame.href(Link.to("events"))}">Events</a> / Event</p>
      <h1>${event.type()}</h1>
      <p class="code">${event.id()}</p>
    </div>
  </header>
  <div class="split">
    <section class="card" id="journey" data-live>
      <header><h2>Journey</h2></header>
      <ol class="journey">
        <li class="good">
          <div class="step"><div>
            <span class="strong">Published</span>
            <small><span>${Formats.exact(event.time())}</span><span>@template.parts.ago(frame, event.time())</span></small>
          </div></div>
        </li>
        @for(var fate : detail.fates())
          @if(fate.state() != Trace.State.NOT_WANTED)@template.parts.fate(frame, event, fate)@endif
        @endfor
        @if(!unwanted.isEmpty())<li class="idle"><div class="step faint">Not wanted by ${String.join(", ", unwanted)}</div></li>@endif
      </ol>
    </section>
    <div class="stack-of">
      <section class="card">
        <header><h2>Details</h2></header>
        <dl class="facts">
          @if(event.tenant() != null)<dt>Tenant</dt><dd>@template.parts.tenantLink(event.tenant())@if(!event.tenantTrusted()) <span class="faint">named by its sender, and not trusted</span>@endif</dd>@endif
          <dt>Key</dt><dd>@template.parts.keyLink(frame, event)</dd>
          <dt>Type</dt><dd><a class="code" href="${frame.href(Link.to("events").with("type", event.type()))}">${event.type()}</a></dd>
          <dt>Source</dt><dd><span class="code">${event.source()}</span>@if(content != null && content.incoming()) <span class="faint">through an inbox</span>@endif</dd>
          <dt>Position</dt><dd>${stopped ? "None. It stopped at its inbox." : event.position() == 0 ? "None yet. Its payload shows once it is in the log." : String.valueOf(event.position())}</dd>
          @if(content != null)<dt>Content type</dt><dd class="code">${content.contentType()}</dd>@endif
        </dl>
      </section>
      @if(content != null)
        @template.parts.payload(frame, "Payload", content.payload(), Link.to("payload").with("position", event.position()))
        @template.parts.pairs("Headers", content.headers())
      @endif
    </div>
  </div>
  @if(!detail.sameId().isEmpty())
    <section class="card">
      <header><h2>Other events with this id</h2></header>
      @template.parts.eventTable(frame, detail.sameId())
    </section>
  @endif
`)
