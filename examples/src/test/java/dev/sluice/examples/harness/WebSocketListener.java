package dev.sluice.examples.harness;

import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import org.eclipse.jetty.ee11.websocket.server.JettyWebSocketServerContainer;
import org.eclipse.jetty.websocket.api.annotations.WebSocket;

/// Has Jetty accept WebSockets at /socket.
public final class WebSocketListener implements ServletContextListener {
  /// An endpoint that says nothing.
  @WebSocket
  public static final class Silent {}

  @Override
  public void contextInitialized(ServletContextEvent event) {
    JettyWebSocketServerContainer.getContainer(event.getServletContext())
        .addMapping("/socket", (_, _) -> new Silent());
  }
}
