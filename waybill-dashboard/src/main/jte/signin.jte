@import dev.waybill.dashboard.internal.show.Frame
@param Frame frame
@param String here
@template.parts.door(frame = frame, title = "Sign in", content = @`
  <form class="card dialog" method="post" action="${here}">
    @template.parts.fields(frame)
    <h1>Sign in</h1>
    @template.parts.complaint(frame)
    <label class="field"><span>Your name, for the record of changes</span>
      <input name="operator" value="${frame.params().textOrEmpty("operator")}" maxlength="80" autocomplete="username" required autofocus>
    </label>
    <label class="field"><span>The dashboard's password</span>
      <input name="password" type="password" autocomplete="current-password" required>
    </label>
    <button class="button primary">Sign in</button>
  </form>
`)
