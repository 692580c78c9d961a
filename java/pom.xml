<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>tadpole</groupId>
  <artifactId>tadpole-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <licenses>
    <license>
      <name>Apache-2.0</name>
    </license>
  </licenses>

  <modules>
    <module>tadpole</module>
  </modules>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- Further warnings that a module turns off, each after a comma. -->
    <lint/>
    <!-- Further options of Error Prone that a module sets, such as -Xep:CHECK:OFF. -->
    <errorprone/>
    <argLine/>
    <!-- The checkout, as each module sees it. -->
    <root>${project.basedir}/../..</root>
    <nd4j.version>1.0.0-M2.1</nd4j.version>
    <junit.version>6.1.3</junit.version>
  </properties>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.8.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.7.0</version>
          <configuration>
            <useModulePath>false</useModulePath>
            <workingDirectory>${root}</workingDirectory>
            <argLine>--enable-native-access=ALL-UNNAMED ${argLine}</argLine>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <version>3.8.0</version>
        <executions>
          <execution>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <requireJavaVersion>
                  <version>[${maven.compiler.release},)</version>
                </requireJavaVersion>
                <requireMavenVersion>
                  <version>[3.10,)</version>
                </requireMavenVersion>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <useModulePath>false</useModulePath>
          <showWarnings>true</showWarnings>
          <failOnWarning>true</failOnWarning>
          <compilerArgs>
            <!-- A scope is opened for its effect alone, which "try" would report. -->
            <arg>-Xlint:all,-try,-processing${lint}</arg>
            <!-- Error Prone needs these two, and the access to javac that .mvn/jvm.config grants. -->
            <arg>-XDcompilePolicy=simple</arg>
            <arg>--should-stop=ifError=FLOW</arg>
            <!-- Records here carry arrays and are never compared, so ArrayRecordComponent has nothing to guard. -->
            <arg>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-sources/.* -Xep:ArrayRecordComponent:OFF ${errorprone}</arg>
          </compilerArgs>
          <annotationProcessorPaths>
            <path>
              <groupId>com.google.errorprone</groupId>
              <artifactId>error_prone_core</artifactId>
              <version>2.54.0</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.12.0</version>
        <inherited>false</inherited>
        <configuration>
          <java>
            <includes>
              <include>*/src/**/*.java</include>
            </includes>
            <excludes>
              <exclude>**/Ops.java</exclude>
            </excludes>
            <googleJavaFormat>
              <version>2.0.0</version>
            </googleJavaFormat>
            <removeUnusedImports/>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>cpu</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <modules>
        <module>tadpole-nd4j</module>
      </modules>
    </profile>
    <!-- Builds only the jar with the classifier cuda: ND4J's buffers are on the host. -->
    <profile>
      <id>cuda</id>
    </profile>
    <!-- The modules below download ND4J's native library, DL4J or Spark. -->
    <profile>
      <id>integrations</id>
      <modules>
        <module>tadpole-nd4j</module>
        <module>nd4j-comparison</module>
        <module>spark-example</module>
      </modules>
    </profile>
    <profile>
      <id>benchmarks</id>
      <modules>
        <module>tadpole-nd4j</module>
        <module>nd4j-comparison</module>
        <module>benchmarks</module>
      </modules>
    </profile>
  </profiles>
</project>
