<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>sluice-redis-store</artifactId>
  <name>Sluice Redis store</name>
  <description>One count for all nodes, in Redis or Valkey.</description>

  <properties>
    <forkCount>${waitingForks}</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>sluice-filter-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lettuce</groupId>
      <artifactId>lettuce-core</artifactId>
      <version>${lettuce.version}</version>
    </dependency>
    <dependency>
      <groupId>redis.clients</groupId>
      <artifactId>jedis</artifactId>
      <version>${jedis.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>sluice-filter-core</artifactId>
      <type>test-jar</type>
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
                <include>dev/sluice/redis/testing/**</include>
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
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>all-tests</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <!-- Spring Boot chooses Lettuce's version, and Boot 3.5 chooses this one. -->
              <execution>
                <id>oldest-lettuce</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <test>ConnectingTest,SecurityTest,ClusterTest,OutageTest,RecoveryTest</test>
                  <reportNameSuffix>oldest-lettuce</reportNameSuffix>
                  <classpathDependencyExcludes>io.lettuce:*,io.netty:*,io.projectreactor:*</classpathDependencyExcludes>
                  <additionalClasspathDependencies>
                    <dependency>
                      <groupId>io.lettuce</groupId>
                      <artifactId>lettuce-core</artifactId>
                      <version>6.6.0.RELEASE</version>
                    </dependency>
                  </additionalClasspathDependencies>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
