pluginManagement {
    repositories {
        mavenCentral()
    }
}

rootProject.name = "payments"
