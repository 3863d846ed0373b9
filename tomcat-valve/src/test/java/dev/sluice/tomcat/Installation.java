package dev.sluice.tomcat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Catalina;
import org.apache.tomcat.util.digester.Digester;
import org.xml.sax.SAXException;

/// A Tomcat as an administrator sets it up: `server.xml`, users, and folders in `webapps`. Every
/// user's password is "right".
final class Installation implements AutoCloseable {
  private final Path base;
  private final Reader catalina = new Reader();

  /// `Catalina.load` would keep its first folder for the whole JVM.
  private static final class Reader extends Catalina {
    void read(Path serverXml) throws IOException, SAXException {
      Digester digester = createStartDigester();
      digester.push(this);
      digester.parse(serverXml.toFile());
    }
  }

  Installation(Path base) {
    this.base = base;
  }

  Installation file(String path, String content) throws IOException {
    Files.createDirectories(base.resolve(path).getParent());
    Files.writeString(base.resolve(path), content);
    return this;
  }

  /// Adds an application whose `/private` needs a FORM or BASIC login.
  Installation application(String name, String login, String valves) throws IOException {
    file(
        "webapps/" + name + "/META-INF/context.xml",
        "<Context useNaming='false'><JarScanner scanClassPath='false'/><Manager pathname=''/>"
            + valves
            + "</Context>");
    return file(
        "webapps/" + name + "/WEB-INF/web.xml",
        """
        <web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
          <servlet><servlet-name>site</servlet-name><servlet-class>%s</servlet-class></servlet>
          <servlet-mapping><servlet-name>site</servlet-name><url-pattern>/</url-pattern></servlet-mapping>
          <error-page><error-code>429</error-code><location>/busy</location></error-page>
          <security-constraint>
            <web-resource-collection><url-pattern>/private/*</url-pattern></web-resource-collection>
            <auth-constraint><role-name>user</role-name></auth-constraint>
          </security-constraint>
          <security-role><role-name>user</role-name></security-role>
          <login-config>
            <auth-method>%s</auth-method>
            <form-login-config><form-login-page>/form</form-login-page><form-error-page>/wrong</form-error-page></form-login-config>
          </login-config>
        </web-app>
        """
            .formatted(Site.class.getName(), login));
  }

  void start(String hostValves) throws Exception {
    file(
        "conf/tomcat-users.xml",
        "<tomcat-users><user username='ann' password='right' roles='user'/><user username='bob' password='right' roles='user'/></tomcat-users>");
    file(
        "conf/server.xml",
        """
        <Server port="-1">
          <Service name="Catalina">
            <Connector port="0" address="127.0.0.1"><UpgradeProtocol className="org.apache.coyote.http2.Http2Protocol"/></Connector>
            <Engine name="Catalina" defaultHost="localhost">
              <Realm className="org.apache.catalina.realm.MemoryRealm" pathname="%s"/>
              <Host name="localhost" appBase="%s" autoDeploy="false">%s</Host>
            </Engine>
          </Service>
        </Server>
        """
            .formatted(base.resolve("conf/tomcat-users.xml"), base.resolve("webapps"), hostValves));
    catalina.setParentClassLoader(getClass().getClassLoader());
    catalina.read(base.resolve("conf/server.xml"));
    catalina.getServer().setCatalina(catalina);
    catalina.getServer().setCatalinaHome(base.toFile());
    catalina.getServer().setCatalinaBase(base.toFile());
    catalina.getServer().start();
  }

  int port() {
    return catalina.getServer().findServices()[0].findConnectors()[0].getLocalPort();
  }

  Context context(String path) {
    return (Context)
        catalina
            .getServer()
            .findServices()[0]
            .getContainer()
            .findChild("localhost")
            .findChild(path);
  }

  @Override
  public void close() throws LifecycleException {
    catalina.getServer().stop();
    catalina.getServer().destroy();
  }
}
