@import dev.waybill.Status
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Links
@param Frame frame
@param Status.Subscription subscription
@template.parts.layout(frame = frame, title = "Replay " + subscription.name(), section = "", content = @`
  <form class="card dialog" action="replay">
    @template.parts.tenantField(frame)
    <h1>Replay ${subscription.name()}${Formats.forTenant(frame.tenant())}</h1>
    @template.parts.complaint(frame)
    <p>It reads the log again from a time or from a position. The next page says which events would run, before anything changes.</p>
    <input type="hidden" name="subscription" value="${subscription.name()}">
    <div class="either">
      @template.parts.timeInput(frame, "since", "From this time")
      @template.parts.input(frame = frame, name = "position", label = "Or from this position")
    </div>
    <label class="option">
      <input type="checkbox" name="rebuild" value="true" checked="${frame.params().all("rebuild").contains("true")}">
      <span><b>Rebuild</b><small>Forget what it has applied, so that every effect happens again.</small></span>
    </label>
    <footer class="buttons">
      <a class="button" href="${frame.href(Links.subscription(subscription.name()))}">Cancel</a>
      <button class="button primary">Continue</button>
    </footer>
  </form>
`)
