plugins {
    kotlin("jvm") version "2.4.21"
    application
}

repositories {
    mavenCentral()
}

dependencies {
    implementation("org.apache.kafka:kafka-streams:4.4.0")
    testImplementation("org.apache.kafka:kafka-streams-test-utils:4.4.0")
    testImplementation("org.junit.jupiter:junit-jupiter:5.14.5")
    testRuntimeOnly("org.junit.platform:junit-platform-launcher")
}

application {
    mainClass = "shop.payments.PaymentsKt"
}

tasks.test {
    useJUnitPlatform()
}
