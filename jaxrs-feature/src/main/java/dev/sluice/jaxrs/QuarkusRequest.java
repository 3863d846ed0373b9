package dev.sluice.jaxrs;

import dev.sluice.spi.Forwarded;
import dev.sluice.spi.ServerResponse;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.container.ContainerRequestContext;
import java.util.Objects;
import java.util.Set;
import org.jboss.resteasy.reactive.server.core.ResteasyReactiveRequestContext;
import org.jboss.resteasy.reactive.server.core.multipart.FormDataParser;
import org.jboss.resteasy.reactive.server.core.multipart.FormEncodedDataDefinition;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveContainerRequestContext;
import org.jboss.resteasy.reactive.server.spi.RuntimeConfiguration;
import org.jspecify.annotations.Nullable;

/// A request on Quarkus REST, whose `UriInfo` gives no raw path.
final class QuarkusRequest extends RestRequest {
  private final ResteasyReactiveRequestContext exchange;

  QuarkusRequest(ContainerRequestContext request) {
    ResteasyReactiveRequestContext exchange = exchangeOf(request);
    this.exchange = exchange;
    Connection connection = new VertxConnection(exchange.unwrap(HttpServerRequest.class));
    super(request, connection, exchange.getDeployment().getPrefix());
  }

  static ResteasyReactiveRequestContext exchangeOf(ContainerRequestContext request) {
    return (ResteasyReactiveRequestContext)
        ((ResteasyReactiveContainerRequestContext) request).getServerRequestContext();
  }

  @Override
  String rawPath() {
    return exchange.getPathWithoutPrefix();
  }

  /// On an event loop Quarkus would wait for the form to come from the network, so it parses it
  /// now.
  @Override
  void handBack(byte[] body) {
    RuntimeConfiguration settings = exchange.getDeployment().getRuntimeConfiguration();
    FormDataParser parser =
        new FormEncodedDataDefinition()
            .setDefaultCharset(settings.body().defaultCharset().name())
            .setMaxAttributeSize(settings.limits().maxFormAttributeSize())
            .setForceCreation(true)
            .create(exchange, Set.of());
    super.handBack(body);
    try {
      parser.parseBlocking();
    } catch (WebApplicationException e) {
      throw e;
    } catch (Exception e) {
      throw new BadRequestException(e);
    }
    super.handBack(body);
  }

  @Override
  public @Nullable String pathParameter(String name) {
    return exchange.getTarget() == null ? null : exchange.getPathParameter(name, false);
  }

  private record VertxConnection(HttpServerRequest request) implements Connection, ServerResponse {
    @Override
    public @Nullable String peer() {
      return request.connection().remoteAddress().host();
    }

    /// With `proxy-address-forwarding`, Quarkus believes the entry that the client wrote.
    @Override
    public @Nullable Forwarded forwarded() {
      return Objects.equals(request.remoteAddress().host(), peer())
          ? null
          : new Forwarded(peer(), request.headers()::getAll);
    }

    @Override
    public void setHeader(String name, String value) {
      request.response().headers().set(name, value);
    }

    @Override
    public void addHeader(String name, String value) {
      request.response().headers().add(name, value);
    }

    @Override
    public @Nullable String header(String name) {
      return request.response().headers().get(name);
    }
  }
}
