package topolens;

/** A logging back end with a typical configuration. Each writes to standard error. */
enum Layout {
  /** The pattern of Kafka's own log4j files. */
  KAFKA(
      "log4j",
      "log4j2.configurationFile",
      """
      <Configuration>
        <Appenders>
          <Console name="out" target="SYSTEM_ERR">
            <PatternLayout pattern="[%d] %p %m (%c)%n"/>
          </Console>
        </Appenders>
        <Loggers><Root level="INFO"><AppenderRef ref="out"/></Root></Loggers>
      </Configuration>
      """),
  JSON("<encoder class='net.logstash.logback.encoder.LogstashEncoder'/>", "<root level='INFO'>"),
  /** Spring Boot's pattern, which keeps only the last 15 characters of a thread's name. */
  SPRING(
      pattern(
          "%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %5p 1 --- [checkout] [%15.15t] %-40.40logger{39} :"
              + " %m%n%wEx"),
      "<root level='INFO'>"),
  /** Leaves out the clients' settings and progress, which are most of a short log. */
  BRIEF(
      pattern("%d{yyyy-MM-dd HH:mm:ss.SSS} [%thread] %-5level %logger{36} - %msg%n%ex"),
      "<logger name='com.example' level='INFO'/>"
          + "<logger name='org.apache.kafka.streams' level='INFO'/><root level='WARN'>");

  /** The folder of its jars in target/extra. */
  final String backEnd;

  /** The system property that names its configuration file. */
  final String property;

  final String configuration;

  Layout(String backEnd, String property, String configuration) {
    this.backEnd = backEnd;
    this.property = property;
    this.configuration = configuration;
  }

  Layout(String encoder, String levels) {
    this(
        "logback",
        "logback.configurationFile",
        """
        <configuration packagingData="true">
          <conversionRule conversionWord="wEx" converterClass=
              "org.springframework.boot.logging.logback.ExtendedWhitespaceThrowableProxyConverter"/>
          <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
            <target>System.err</target>%s
          </appender>
          %s<appender-ref ref="out"/></root>
        </configuration>
        """
            .formatted(encoder, levels));
  }

  private static String pattern(String pattern) {
    return "<encoder><pattern>" + pattern + "</pattern></encoder>";
  }
}
