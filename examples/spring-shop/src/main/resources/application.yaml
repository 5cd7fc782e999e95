server:
  address: 127.0.0.1 # The example has no login.

spring:
  datasource:
    url: jdbc:postgresql://localhost/shop
  jpa:
    open-in-view: false
    hibernate.ddl-auto: validate
  mvc.problemdetails.enabled: true

waybill:
  source: urn:shop
  require-tenant: "*"
  retry: { attempts: 5, first-delay: 2s }

management:
  endpoints.web.exposure.include: health, waybill
  endpoint.health.show-details: always
