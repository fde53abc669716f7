plugins {
    java
}

repositories {
    mavenCentral()
}

dependencies {
    implementation("org.apache.kafka:kafka-streams:4.4.0")
    implementation("com.fasterxml.jackson.core:jackson-databind:2.21.4")
    testImplementation("org.apache.kafka:kafka-streams-test-utils:4.4.0")
    testImplementation("org.junit.jupiter:junit-jupiter:5.14.5")
    testRuntimeOnly("org.junit.platform:junit-platform-launcher")
}

tasks.test {
    useJUnitPlatform()
}
