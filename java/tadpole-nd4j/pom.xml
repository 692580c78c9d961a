<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>tadpole</groupId>
    <artifactId>tadpole-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>tadpole-nd4j</artifactId>
  <description>Runs the ops of unchanged ND4J and DL4J programs on tadpole. Its tests are in nd4j-comparison.</description>

  <properties>
    <!-- ND4J's classes name annotations, and its jars other jars, that it does not ship. -->
    <lint>,-classfile,-path</lint>
  </properties>

  <dependencies>
    <!-- Its classes and its library are copied in below, so that one jar is enough. -->
    <dependency>
      <groupId>tadpole</groupId>
      <artifactId>tadpole</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.nd4j</groupId>
      <artifactId>nd4j-native-api</artifactId>
      <version>${nd4j.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.nd4j</groupId>
      <artifactId>nd4j-native</artifactId>
      <version>${nd4j.version}</version>
      <scope>provided</scope>
      <!-- Compiling needs none of its 100 MB of native libraries. -->
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>../tadpole/target/classes</directory>
        <excludes>
          <exclude>module-info.class</exclude>
        </excludes>
      </resource>
    </resources>
  </build>
</project>
