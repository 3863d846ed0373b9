sluice:
  trusted-proxies: 127.0.0.1
  limit: 6/min
  exclude: [/actuator/**]
  rule:
    api:
      path: [/api/**, /graphql]
      key: user
      limit: 2/min
      plan: role:PRO
      limit.pro: 3/min
    login:
      path: /login
      methods: POST
      key: form:username + ip
      limit: 2/15m
      refund: 3xx
      refund-unless: response-header:Location is *error*
      lockout: 30m
    files:
      path: /files/**
      limit: 1/min
    exports:
      path: none
      limit: 1/min
