<?xml version="1.0" encoding="UTF-8"?>
<!-- A user's project: it knows tadpole only as a dependency. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>example</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <main>FirstCall</main>
  </properties>

  <dependencies>
    <dependency>
      <groupId>tadpole</groupId>
      <artifactId>tadpole</artifactId>
      <version>0.1.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.8.0</version>
        <configuration>
          <mainClass>${main}</mainClass>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
