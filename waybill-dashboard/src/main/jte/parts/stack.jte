@param String error
<pre class="stack" tabindex="0">@for(var line : error.lines().toList())<span class="${line.stripLeading().startsWith("at ") || line.stripLeading().startsWith("...") ? "frame" : "cause"}">${line + "\n"}</span>@endfor</pre>
