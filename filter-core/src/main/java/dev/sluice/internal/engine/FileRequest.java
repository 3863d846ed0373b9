package dev.sluice.internal.engine;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.OnStoreFailure;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Outcome;
import dev.sluice.spi.Policy;
import dev.sluice.spi.ServerResponse;
import dev.sluice.spi.Store;
import java.net.URLConnection;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A request that `exclude = *.css` frees if it is for a real file. A client can end any path so.
///
/// Only the answer tells a file from a page, so a request is taken on trust at first. A client that
/// is answered with something else loses that trust for an hour: under that top folder or, after a
/// second folder, everywhere. It then pays like any other, and gets a refund for each real file.
///
/// @param local where the strikes are counted, within its memory
record FileRequest(Store local, Key client, String path) {
  private static final Key.Kind FOLDER = Key.Kind.of("folder");
  private static final Policy IN_FOLDER = strikes("exclude.folder", "1/h");
  private static final Policy ANYWHERE = strikes("exclude.client", "2/h");
  private static final Pattern MEDIA = Pattern.compile("(image|font|audio|video)/");
  private static final Pattern PAGE_OR_DATA =
      Pattern.compile("^text/(html|plain|event-stream)|[/+]xml|(?<!manifest)[/+]json|ndjson");

  private static Policy strikes(String name, String limit) {
    return new Policy(
        name,
        Limit.parse(limit, null, Limit.DEFAULT_SLICES, ZoneOffset.UTC),
        0,
        false,
        OnStoreFailure.LOCAL);
  }

  boolean isTrusted() {
    return hasRoom(IN_FOLDER, folderKey()) && hasRoom(ANYWHERE, client);
  }

  /// Whether the answer was such a file.
  boolean isAnswered(Outcome outcome, ServerResponse response) {
    int status = outcome.status();
    // A download that was broken off is judged by its type, like one that went well.
    boolean served = status / 100 == 2 || outcome.equals(Outcome.CLIENT_LEFT);
    return status == 304 || (served && fits(response.header("Content-Type")));
  }

  /// Returns the same, and otherwise counts a strike.
  boolean judge(Outcome outcome, ServerResponse response) {
    if (isAnswered(outcome, response)) {
      return true;
    }
    local.charge(List.of(new Charge(IN_FOLDER, folderKey(), 1), new Charge(ANYWHERE, client, 1)));
    return false;
  }

  private boolean fits(@Nullable String contentType) {
    String expected =
        URLConnection.getFileNameMap()
            .getContentTypeFor("x" + path.substring(path.lastIndexOf('.')));
    String type = requireNonNullElse(contentType, "").toLowerCase(Locale.ROOT).replace("/x-", "/");
    if (expected == null) {
      return !PAGE_OR_DATA.matcher(type).find();
    }
    // Servers differ on text/ or application/ for scripts, and on the names of media formats.
    return MEDIA.matcher(expected).lookingAt()
        ? MEDIA.matcher(type).lookingAt()
        : type.contains(expected.replace("/x-", "/").substring(expected.indexOf('/')));
  }

  private boolean hasRoom(Policy policy, Key key) {
    Charge look = new Charge(policy, key, 1);
    local.look(look);
    return look.allowed();
  }

  private Key folderKey() {
    return new Key(FOLDER, client.value() + path.substring(0, Math.max(1, path.indexOf('/', 1))));
  }
}
