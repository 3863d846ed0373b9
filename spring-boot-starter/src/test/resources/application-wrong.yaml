sluice:
  limit: 10r/s
  rule:
    api:
      limit: 5/s
      paht:
        - /api/**
