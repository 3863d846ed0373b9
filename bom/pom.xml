<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>sluice-bom</artifactId>
  <packaging>pom</packaging>
  <name>Sluice BOM</name>
  <description>Keeps all of Sluice's modules at one version.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.sluice</groupId>
        <artifactId>sluice-filter-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sluice</groupId>
        <artifactId>sluice-servlet-filter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sluice</groupId>
        <artifactId>sluice-jaxrs-feature</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sluice</groupId>
        <artifactId>sluice-redis-store</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sluice</groupId>
        <artifactId>sluice-micrometer-metrics</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sluice</groupId>
        <artifactId>sluice-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sluice</groupId>
        <artifactId>sluice-tomcat-valve</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sluice</groupId>
        <artifactId>sluice-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <!-- Installs this pom without its parent, whose versions of JUnit and the Servlet API would reach applications. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <version>1.9.0</version>
        <executions>
          <execution>
            <phase>process-resources</phase>
            <goals>
              <goal>flatten</goal>
            </goals>
            <configuration>
              <flattenMode>bom</flattenMode>
              <updatePomFile>true</updatePomFile>
              <outputDirectory>${project.build.directory}</outputDirectory>
              <flattenedPomFilename>pom.xml</flattenedPomFilename>
              <pomElements>
                <properties>remove</properties>
                <dependencies>remove</dependencies>
              </pomElements>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
