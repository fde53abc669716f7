package shop.payments

import java.time.Instant
import org.apache.kafka.common.serialization.LongSerializer
import org.apache.kafka.common.serialization.StringSerializer
import org.apache.kafka.streams.TopologyTestDriver
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test

class PaymentsTest {
    @Test
    fun `adds up the payments of one hour`() {
        TopologyTestDriver(topology(), properties()).use { driver ->
            val payments = driver.createInputTopic("card-payments", StringSerializer(), LongSerializer())
            listOf(300L, -1L, 200L).forEach { payments.pipeInput("c1", it, Instant.EPOCH) }
            assertEquals(Total(2, 500), driver.getWindowStore<String, Total>("card-totals").fetch("c1", 0))
        }
    }
}
