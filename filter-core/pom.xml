<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>sluice-filter-core</artifactId>
  <name>Sluice core</name>
  <description>Algorithms, the memory store, rules and configuration.</description>

  <properties>
    <!-- The race tests need the optimising compiler, which reorders what the other does not. -->
    <argLine/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <version>3.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>dev/sluice/internal/store/*Contract*</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <!-- What module-info.java exports only to Sluice's own modules. -->
          <excludePackageNames>dev.sluice.internal.*</excludePackageNames>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- For scripts/fuzz. -->
    <profile>
      <id>fuzz</id>
      <dependencies>
        <dependency>
          <groupId>com.code-intelligence</groupId>
          <artifactId>jazzer</artifactId>
          <version>0.30.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
    <!-- mvn -pl filter-core -Pmutation test-compile; the report is in target/pit-reports. -->
    <profile>
      <id>mutation</id>
      <properties>
        <targetClasses>dev.sluice.spi.*,dev.sluice.internal.algorithm.*,dev.sluice.internal.store.*</targetClasses>
        <targetTests>dev.sluice.spi.*,dev.sluice.internal.algorithm.*,dev.sluice.internal.store.*,dev.sluice.ModelTest,dev.sluice.RateLimiterTest</targetTests>
        <!-- Too slow to run for each mutant. -->
        <excludedTestClasses>*.LinearizabilityTest*,*.RaceTest</excludedTestClasses>
        <timeoutConstant>1000</timeoutConstant>
        <jvmArgs>-Xmx512m,-XX:+UseSerialGC,-XX:TieredStopAtLevel=1</jvmArgs>
        <outputFormats>HTML,CSV</outputFormats>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.30.2</version>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
            <executions>
              <execution>
                <phase>test-compile</phase>
                <goals>
                  <goal>mutationCoverage</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
