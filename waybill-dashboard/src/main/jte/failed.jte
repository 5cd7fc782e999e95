@import dev.waybill.dashboard.internal.http.Link
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import dev.waybill.dashboard.internal.views.FailedGroups
@import dev.waybill.dashboard.internal.views.Selections
@param Frame frame
@param FailedGroups failed
!{var params = frame.params(); var filtered = Selections.any(params);}
@template.parts.layout(frame = frame, title = "Failed", section = "failed", live = frame.complaint().isEmpty(), content = @`
  <header class="heading">
    <div><h1>Failed</h1><p>These have run out of attempts. Each holds back its key until you retry or skip it.</p></div>
  </header>
  <form class="filters" action="failed">
    @template.parts.tenantField(frame)
    <label class="field"><span>Subscription</span>
      <select name="subscription">
        <option value="">All</option>
        @for(var each : frame.status().subscriptions())
          <option value="${each.name()}" selected="${each.name().equals(params.textOrEmpty("subscription"))}">${each.name()}</option>
        @endfor
      </select>
    </label>
    @template.parts.input(frame = frame, name = "error", label = "Error contains")
    @template.parts.input(frame = frame, name = "type", label = "Type", example = "invoice.*")
    @template.parts.timeInput(frame, "since", "Failed since")
    <div class="buttons"><button class="button">Filter</button>@if(filtered)<a class="button quiet" href="${frame.href(Link.to("failed"))}">Clear</a>@endif</div>
  </form>
  @template.parts.complaint(frame)
  @if(frame.complaint().isEmpty())<section class="card" id="groups" data-live>
    @if(!failed.groups().isEmpty())
      <header>
        <div>
          <h2>${Formats.count(failed.events(), "event")} with ${failed.more() ? "more than " : ""}${Formats.count(failed.groups().size(), "error")}</h2>
          <p>${failed.more() ? "These are the largest groups. Filter to see the others." : "Numbers, ids and quoted values count as alike, and show as #."}</p>
        </div>
        @if(frame.mayChange() && failed.groups().size() > 1)
          <a class="button small" href="${frame.href(Selections.carried(params, "retry").with("all", true))}">@template.parts.icon(Icon.RETRY)Retry all</a>
        @endif
      </header>
      @template.parts.groups(frame, failed.groups())
    @elseif(filtered)
      @template.parts.empty(Icon.SEARCH, "idle", "No FAILED event matches", "Clear the filter to see whether there are others.")
    @else
      @template.parts.empty(Icon.CHECK, "good", "Nothing is FAILED", "An event that runs out of attempts shows up here, with its error and its payload.")
    @endif
  </section>@endif
`)
