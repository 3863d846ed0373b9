server:
  port: 0
  address: 127.0.0.1
  shutdown: immediate
spring:
  application.name: shop
  main.banner-mode: off
  # Only the tests that start a Redis may have Spring Data connect to one.
  autoconfigure.exclude: org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration
management:
  endpoints.web.exposure.include: [health, sluice]
  endpoint.health.show-details: always
