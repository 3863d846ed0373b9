<?xml version="1.0" encoding="UTF-8"?>
<!-- Makes Quarkus index this jar, so that it finds QuarkusLifecycle and knows a subclass of RateLimitFeature for a feature. -->
<beans xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0" bean-discovery-mode="annotated"/>
