artifact: dev.waybill:waybill-quarkus::jar:${project.version}
name: Waybill
description: A transactional outbox and inbox
metadata:
  built-with-quarkus-core: ${quarkus.version}
  categories: [data, messaging]
  config: [waybill.]
