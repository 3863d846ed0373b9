<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">

  <filter>
    <filter-name>rate-limit</filter-name>
    <filter-class>dev.sluice.servlet.RateLimitFilter</filter-class>
    <async-supported>true</async-supported>

    <!-- Five at once, then one every six seconds. -->
    <init-param><param-name>rule.token.path</param-name><param-value>/token-bucket</param-value></init-param>
    <init-param><param-name>rule.token.limit</param-name><param-value>10/min burst 5</param-value></init-param>

    <!-- One a second; up to three more wait their turn. -->
    <init-param><param-name>rule.leaky.path</param-name><param-value>/leaky-bucket</param-value></init-param>
    <init-param><param-name>rule.leaky.algorithm</param-name><param-value>leaky-bucket</param-value></init-param>
    <init-param><param-name>rule.leaky.limit</param-name><param-value>1/s burst 4</param-value></init-param>

    <!-- Never more than five in any ten seconds. -->
    <init-param><param-name>rule.window.path</param-name><param-value>/sliding-window</param-value></init-param>
    <init-param><param-name>rule.window.limit</param-name><param-value>5/10s</param-value></init-param>

    <!-- By key. A client can invent keys, so a rule by address stands beside it. -->
    <init-param><param-name>rule.key.path</param-name><param-value>/api-key</param-value></init-param>
    <init-param><param-name>rule.key.key</param-name><param-value>header:X-Api-Key</param-value></init-param>
    <init-param><param-name>rule.key.limit</param-name><param-value>3/min</param-value></init-param>
    <init-param><param-name>rule.address.path</param-name><param-value>/api-key</param-value></init-param>
    <init-param><param-name>rule.address.limit</param-name><param-value>10/min</param-value></init-param>
  </filter>
  <filter-mapping>
    <filter-name>rate-limit</filter-name>
    <url-pattern>/*</url-pattern>
  </filter-mapping>

  <servlet>
    <servlet-name>hello</servlet-name>
    <servlet-class>dev.sluice.examples.war.HelloServlet</servlet-class>
  </servlet>
  <servlet-mapping>
    <servlet-name>hello</servlet-name>
    <url-pattern>/</url-pattern>
  </servlet-mapping>
</web-app>
