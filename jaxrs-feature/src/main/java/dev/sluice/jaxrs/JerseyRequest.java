package dev.sluice.jaxrs;

import org.glassfish.jersey.server.monitoring.RequestEvent;
import org.glassfish.jersey.server.monitoring.RequestEventListener;
import org.jspecify.annotations.Nullable;

/** Follows one request to its end, which no filter sees after an unmapped exception. */
final class JerseyRequest implements RequestEventListener {
  // Held, because a servlet request's attributes are gone once an asynchronous response is sent.
  private volatile @Nullable Passage passage;

  @Override
  public void onEvent(RequestEvent event) {
    Passage known = passage;
    if (known == null) {
      known = Passage.of(event.getContainerRequest());
      if (known == null) {
        return;
      }
      passage = known;
    }
    switch (event.getType()) {
      case ON_EXCEPTION -> known.fail(event.getException());
      case RESP_FILTERS_FINISHED -> known.expect(event.getContainerResponse().getStatus());
      case FINISHED -> known.end();
      default -> {}
    }
  }
}
