server:
  address: 127.0.0.1 # Put a proxy with TLS in front.

spring:
  application.name: Payments
  datasource:
    url: jdbc:postgresql://localhost/payments
  mvc.problemdetails.enabled: true

waybill:
  source: urn:payments
  require-tenant: "payment.*"
  inboxes:
    stripe:
      webhook: { path: /hooks/stripe, sender: stripe, secret: "${STRIPE_SECRET}" }
  subscriptions:
    merchants:
      types: ["payment.*"]
      endpoints: { sealed-fields: leave-out }
