@import dev.waybill.dashboard.internal.show.Frame
@import gg.jte.Content
@param Frame frame
@param String title
@param Content body
<!DOCTYPE html>
<html lang="en" data-theme="${frame.theme()}">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="robots" content="noindex">
  <title>${title} · Waybill</title>
  <link rel="icon" href="${frame.asset("waybill.svg")}">
  <link rel="stylesheet" href="${frame.asset("waybill.css")}">
  <script src="${frame.asset("waybill.js")}" defer></script>
</head>
<body>
${body}
</body>
</html>
