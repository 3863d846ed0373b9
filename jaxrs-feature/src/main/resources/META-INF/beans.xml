<?xml version="1.0" encoding="UTF-8"?>
<!-- Makes Quarkus index this jar, so that it knows a subclass of RateLimitFeature for a feature. There are no beans. -->
<beans xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0" bean-discovery-mode="none"/>
