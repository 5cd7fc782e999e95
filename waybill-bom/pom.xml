<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of other libraries it would force on the projects that import it. -->
  <groupId>dev.waybill</groupId>
  <artifactId>waybill-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Waybill BOM</name>
  <description>One version for all of Waybill's modules.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-schema</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-micrometer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-jta</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-dashboard</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-spring-modulith</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-cdc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-rabbitmq</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-kafka</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-webhook</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-settings</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-quarkus</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-quarkus-deployment</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <!-- For ./mvnw spotless:apply, which visits every module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
