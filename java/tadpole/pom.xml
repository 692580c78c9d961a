<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>tadpole</groupId>
    <artifactId>tadpole-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>tadpole</artifactId>
  <description>Fast n-d arrays on the CPU and on CUDA, with the native engine inside the jar.</description>

  <properties>
    <!-- The CMake preset whose libraries go into the jar. -->
    <preset>jar</preset>
    <classifier/>
  </properties>

  <dependencies>
    <!-- Only for the annotation that tells Kryo how to write an NDArray. Nothing needs it at run time. -->
    <dependency>
      <groupId>com.esotericsoftware</groupId>
      <artifactId>kryo-shaded</artifactId>
      <version>4.0.3</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>${junit.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.13.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>${root}/build/${preset}/jar</directory>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <!-- Kryo is on the class path, so that the module need not require it. -->
              <compilerArgs combine.children="append">
                <arg>--add-reads=tadpole=ALL-UNNAMED</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <configuration>
          <executable>cmake</executable>
          <workingDirectory>${root}</workingDirectory>
        </configuration>
        <executions>
          <execution>
            <id>configure-native</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <commandlineArgs>--preset ${preset} --log-level=WARNING -DJAVA_HOME="${java.home}"</commandlineArgs>
            </configuration>
          </execution>
          <execution>
            <id>build-native</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <commandlineArgs>--build --preset ${preset} --target tadpole_jni</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <classifier>${classifier}</classifier>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <version>3.3.1</version>
        <configuration>
          <excludeResources>true</excludeResources>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>jar-no-fork</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.11.2</version>
        <configuration>
          <doclint>all,-missing</doclint>
          <failOnWarnings>true</failOnWarnings>
          <quiet>true</quiet>
          <additionalOptions>--add-reads=tadpole=ALL-UNNAMED</additionalOptions>
          <detectJavaApiLink>false</detectJavaApiLink>
          <javadocExecutable>${java.home}/bin/javadoc</javadocExecutable>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>cuda</id>
      <properties>
        <preset>jar-cuda</preset>
        <classifier>cuda</classifier>
      </properties>
      <build>
        <!-- Its own folder, so that neither jar gets the other's library. -->
        <directory>${project.basedir}/target/cuda</directory>
      </build>
    </profile>
  </profiles>
</project>
