<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.waybill</groupId>
    <artifactId>waybill-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>waybill-settings</artifactId>
  <name>Waybill settings</name>
  <description>The settings that the relay's file, the Spring Boot starter and the Quarkus extension share.</description>

  <properties>
    <spring-boot.version>3.5.16</spring-boot.version>
    <waybill.moduleName>dev.waybill.settings</waybill.moduleName>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.waybill</groupId>
      <artifactId>waybill-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-text</artifactId>
    </dependency>
    <dependency>
      <groupId>com.cronutils</groupId>
      <artifactId>cron-utils</artifactId>
    </dependency>

    <dependency>
      <groupId>dev.waybill</groupId>
      <artifactId>waybill-rabbitmq</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.waybill</groupId>
      <artifactId>waybill-kafka</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.waybill</groupId>
      <artifactId>waybill-webhook</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.waybill</groupId>
      <artifactId>waybill-cdc</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.waybill</groupId>
      <artifactId>waybill-schema</artifactId>
      <optional>true</optional>
    </dependency>
    <!-- Only for the annotations from which the processor below writes the IDE's metadata. -->
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot</artifactId>
      <version>${spring-boot.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.springframework.boot</groupId>
              <artifactId>spring-boot-configuration-processor</artifactId>
              <version>${spring-boot.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
