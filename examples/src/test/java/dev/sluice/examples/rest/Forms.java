package dev.sluice.examples.rest;

import dev.sluice.jaxrs.RateLimit;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;

/// Answers with what it read of a form whose field is its key.
@Path("forms")
@Produces("text/plain;charset=UTF-8")
@RateLimit(value = "2/min", key = "form:name")
public class Forms {
  @POST
  @Path("fields")
  public String fields(@FormParam("name") String name, @FormParam("note") String note) {
    return name + " " + note;
  }

  @POST
  @Path("body")
  public String body(String body) {
    return body;
  }
}
