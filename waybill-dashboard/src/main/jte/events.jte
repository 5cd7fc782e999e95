@import dev.waybill.dashboard.internal.http.Link
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import dev.waybill.dashboard.internal.views.EventList
@param Frame frame
@param EventList list
!{var search = frame.params().carriedTo("events", "id", "key", "type", "since", "before"); var filtered = !search.equals(Link.to("events"));}
@template.parts.layout(frame = frame, title = "Events", section = "events", content = @`
  <header class="heading"><div><h1>Events</h1><p>The log, newest first. A period finds events by the time at which they were published.</p></div></header>
  <form class="filters" action="events">
    @template.parts.tenantField(frame)
    @template.parts.input(frame = frame, name = "id", label = "Id")
    @template.parts.input(frame = frame, name = "key", label = "Key")
    @template.parts.input(frame = frame, name = "type", label = "Type", example = "invoice.*")
    @template.parts.timeInput(frame, "since", "Since")
    @template.parts.timeInput(frame, "before", "Before")
    <div class="buttons"><button class="button primary">Search</button>@if(filtered)<a class="button quiet" href="${frame.href(Link.to("events"))}">Clear</a>@endif</div>
  </form>
  @template.parts.complaint(frame)
  @if(list.prunedUntil() != null && (filtered || list.next() == 0))<p class="callout idle">${Formats.pruned(list.prunedUntil())}</p>@endif
  @if(frame.complaint().isEmpty())<section class="card">
    @if(!list.events().isEmpty())
      @template.parts.eventTable(frame, list.events())
    @elseif(list.next() > 0)
      @template.parts.empty(icon = Icon.SEARCH, tone = "idle", title = "No match so far", text = "One page reads only a stretch of the log" + (list.reached() == null ? "" : ", here as far as what reached it at " + Formats.time(list.reached())) + ". Go on, or narrow the period.")
    @elseif(filtered)
      @template.parts.empty(Icon.SEARCH, "idle", "No event matches", "Ids and keys must be whole and exact. A type may be a pattern, such as invoice.*")
    @else
      @template.parts.empty(Icon.EVENTS, "idle", "The log is empty", "An event shows up here once its transaction commits and a node runs, until it is pruned.")
    @endif
    @template.parts.pager(frame, search, list.next(), frame.params().all("before").isEmpty() ? "Older" : "Go on")
  </section>@endif
`)
